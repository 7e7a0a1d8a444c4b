package dev.weft.plugin.agent.runtime;

import dev.weft.plugin.agent.bridge.Attempt;
import dev.weft.plugin.agent.hotspot.JvmciInternals;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import jdk.vm.ci.hotspot.HotSpotNmethod;

/** The code that Weft has installed for one method: for its entry, and for any loops that were already running. */
final class OwnCode {
    private final Takeover.Tools tools;
    private final List<Attempt.Installed> pieces = new ArrayList<>();
    private final List<Trials> trials = new ArrayList<>();

    OwnCode(Takeover.Tools tools) {
        this.tools = tools;
    }

    void add(Attempt.Installed piece) {
        pieces.add(piece);
        tools.callers().spare(JvmciInternals.compileId(piece.code()));
        if (!tools.force()) {
            piece.stopwatch().ifPresent(stopwatch -> trials.add(new Trials(stopwatch, System.nanoTime())));
        }
    }

    /** See {@link Trials#step}. */
    boolean stepTrials(long now, int methods) {
        boolean isEager = false;
        for (Trials each : trials) {
            isEager |= each.step(now, methods);
        }
        return isEager;
    }

    boolean isUncalled(long now) {
        return pieces.size() == 1 && trials.size() == 1 && trials.getFirst().isUncalled(now);
    }

    boolean isSilent(long now) {
        return !trials.isEmpty() && trials.stream().allMatch(each -> each.isSilent(now));
    }

    /** The trials that have reached a verdict, a loss before a win. */
    Optional<Trials> verdict() {
        return trials.stream().filter(Trials::hasLost).findFirst().or(() -> trials.stream()
                .filter(Trials::hasWon)
                .findFirst());
    }

    /** Forgets the code that HotSpot has thrown away, and its trials. */
    void dropLost() {
        pieces.removeIf(piece -> !piece.code().isValid());
        trials.removeIf(
                each -> pieces.stream().noneMatch(piece -> piece.stopwatch().equals(Optional.of(each.stopwatch()))));
    }

    void discard() {
        pieces.stream().map(Attempt.Installed::code).forEach(HotSpotNmethod::invalidate);
        dropLost();
    }
}
