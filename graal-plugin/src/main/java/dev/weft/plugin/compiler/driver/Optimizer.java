package dev.weft.plugin.compiler.driver;

import dev.weft.lowering.Outcome;
import dev.weft.lowering.Settings;
import dev.weft.lowering.target.Target;
import dev.weft.plugin.agent.bridge.Attempt;
import dev.weft.plugin.agent.bridge.Linking;
import dev.weft.plugin.agent.bridge.MethodCompiler;
import dev.weft.plugin.agent.options.Options;
import dev.weft.plugin.agent.report.Decision;
import dev.weft.plugin.agent.report.Decisions;
import dev.weft.plugin.agent.runtime.Environment;
import dev.weft.plugin.agent.screen.Screen;
import dev.weft.plugin.compiler.planning.Compilation;
import dev.weft.targets.graal.GraalTarget;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import jdk.graal.compiler.core.common.util.CompilationAlarm;
import jdk.graal.compiler.options.OptionValues;
import jdk.vm.ci.code.BailoutException;
import jdk.vm.ci.hotspot.HotSpotResolvedJavaMethod;
import jdk.vm.ci.meta.ResolvedJavaMethod;

/** Compiles a method for this JVM, and installs it if that is a gain. Whatever goes wrong comes back as a value. */
public final class Optimizer implements MethodCompiler {
    /** Until it has installed something, Graal also spends a compilation's time on loading itself. */
    private static final int COLD_ALLOWANCE = 10;

    private final Graal graal;
    private final Runnable checkpoint;
    private final GraalTarget target;
    private final Settings settings;
    private final Duration timeout;
    private boolean isWarm;

    /** @param checkpoint is run before each phase, and may end the compilation by throwing */
    public Optimizer(Properties properties, Runnable checkpoint) {
        Options options = Options.parse(properties);
        target = switch (Environment.target(options)) {
            case Outcome.Done<Target>(Target host) -> (GraalTarget) host;
            case Outcome.Declined<Target> declined -> throw new UnsupportedOperationException(declined.reason());
        };
        settings = options.settings();
        timeout = options.timeout();
        this.checkpoint = checkpoint;
        try {
            graal = new Graal();
        } finally {
            GraalRoots.leaveThread();
        }
    }

    @Override
    public synchronized Attempt optimize(HotSpotResolvedJavaMethod method, int entryBci, Linking linking) {
        if (method.getCodeSize() > Screen.LARGEST_METHOD) {
            return declined(method, Screen.tooLarge(method.getCodeSize()));
        }
        // Not multipliedBy, which would initialize BigDecimal: 60 ms of arithmetic.
        Duration limit = isWarm ? timeout : Duration.ofMillis(COLD_ALLOWANCE * timeout.toMillis());
        try (CompilationAlarm alarm = alarm(limit)) {
            try {
                return compile(method, entryBci, linking);
            } catch (RuntimeException | Error e) {
                if (alarm.hasExpired()) {
                    return declined(method, "compiling it took over " + limit.toMillis() + " ms (see weft.timeout)");
                }
                boolean isTransient = e instanceof BailoutException bailout && !bailout.isPermanent();
                return new Attempt.Failed(e, isTransient, List.of(Decisions.failed(method, e)));
            }
        } finally {
            GraalRoots.leaveThread();
        }
    }

    private static CompilationAlarm alarm(Duration limit) {
        var period = OptionValues.asMap(CompilationAlarm.Options.CompilationExpirationPeriod, limit.toMillis() / 1e3);
        return CompilationAlarm.trackCompilationPeriod(new OptionValues(period));
    }

    private Attempt compile(HotSpotResolvedJavaMethod method, int entryBci, Linking linking) {
        Compilation compilation = Compilation.toRun(target, settings).timed();
        try (Pipeline pipeline = graal.begin(method, entryBci, linking, compilation, checkpoint)) {
            pipeline.plan();
            List<Decision> decisions = LoopDecisions.of(method, compilation);
            if (!compilation.worthwhile()) {
                return new Attempt.Declined(!compilation.plannedLoops().isEmpty(), decisions);
            }
            Attempt installed = new Attempt.Installed(pipeline.install(target), compilation.stopwatch(), decisions);
            isWarm = true;
            return installed;
        }
    }

    private static Attempt declined(ResolvedJavaMethod method, String reason) {
        return new Attempt.Declined(false, List.of(Decisions.declined(method, 0, reason)));
    }
}
