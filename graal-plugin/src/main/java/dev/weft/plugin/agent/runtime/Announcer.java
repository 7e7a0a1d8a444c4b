package dev.weft.plugin.agent.runtime;

import dev.weft.plugin.agent.report.Decision;
import dev.weft.plugin.agent.report.Decisions;
import dev.weft.plugin.agent.report.Reporter;
import dev.weft.plugin.agent.time.Usage;
import java.util.List;
import jdk.vm.ci.meta.ResolvedJavaMethod;
import org.jspecify.annotations.Nullable;

/** Reports on one method, with its share of the program's time, and says nothing twice. */
final class Announcer {
    /** Fifty samples. */
    private static final double ENOUGH_EVIDENCE = 0.5;

    private static final long LONGEST_DELAY = 1_000_000_000;
    /** A shorter wait, or a smaller method's, is not news. */
    private static final long LONG_WAIT = 3_000_000_000L;

    private static final double NOTABLE_SHARE = 0.02;

    private final ResolvedJavaMethod method;
    private final Usage usage;
    private final Reporter reporter;
    private final long since = System.nanoTime();
    private @Nullable Decision lackingShare;
    private int line;
    private boolean saidWaiting;
    private boolean saidMeasured;

    Announcer(ResolvedJavaMethod method, Usage usage, Reporter reporter) {
        this.method = method;
        this.usage = usage;
        this.reporter = reporter;
    }

    /** The method has only just been found, so this waits for its share, unless nobody would read it. */
    void screenedOut(Decision decision) {
        lackingShare = reporter.hasReader() ? decision : null;
    }

    boolean needsShare() {
        return lackingShare != null;
    }

    void flush(long now) {
        if (lackingShare != null && (usage.evidence() >= ENOUGH_EVIDENCE || now - since > LONGEST_DELAY)) {
            report(lackingShare);
            lackingShare = null;
        }
    }

    void waiting(String reason) {
        if (!saidWaiting && usage.share() >= NOTABLE_SHARE && System.nanoTime() - since > LONG_WAIT) {
            saidWaiting = true;
            report(Decisions.about(method, Decisions.line(method, 0), new Decision.Waiting(reason)));
        }
    }

    void compiled(List<Decision> decisions) {
        saidMeasured = false;
        for (Decision decision : decisions.reversed()) {
            line = decision.verdict() instanceof Decision.Optimized ? decision.line() : line;
        }
        decisions.forEach(this::report);
    }

    void measured(double speedUp) {
        if (!saidMeasured) {
            saidMeasured = true;
            report(Decisions.about(method, line, new Decision.Measured()).withSpeedUp(speedUp));
        }
    }

    void handedBack(double speedUp) {
        var verdict = new Decision.Declined("the clock shows no gain on its data, so C2 has it back", "");
        report(Decisions.about(method, line, verdict).withSpeedUp(speedUp));
    }

    void deserted() {
        var verdict = new Decision.Declined("its time has moved out of the vectorized loop, so C2 has it back", "");
        report(Decisions.about(method, line, verdict));
    }

    private void report(Decision decision) {
        reporter.report(usage.evidence() > 0 ? decision.withShare(usage.share()) : decision);
    }
}
