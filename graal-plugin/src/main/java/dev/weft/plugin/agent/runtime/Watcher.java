package dev.weft.plugin.agent.runtime;

import dev.weft.plugin.agent.hotspot.DebugInfo;
import dev.weft.plugin.agent.hotspot.HotSpot;
import dev.weft.plugin.agent.options.Options;
import dev.weft.plugin.agent.report.Decisions;
import dev.weft.plugin.agent.time.Cores;
import dev.weft.plugin.boot.Agent;
import java.lang.instrument.Instrumentation;
import java.util.Optional;

/** Weft's one thread. It starts when that costs the program least, and nothing that goes wrong in it gets out. */
final class Watcher implements Runnable {
    /** With no core to spare, nothing is worth compiling for much longer than this. */
    private static final long LATEST_START = 5_000_000_000L;

    private final Instrumentation instrumentation;
    private final Options options;
    private final Installer installer;

    Watcher(Instrumentation instrumentation, Options options, Installer installer) {
        this.instrumentation = instrumentation;
        this.options = options;
        this.installer = installer;
    }

    @Override
    public void run() {
        try {
            DebugInfo.describeAllInstructions();
            Cores cores = awaitStart();
            Optional<String> obstacle = Environment.obstacle(options);
            if (obstacle.isPresent()) {
                Agent.stepAside(obstacle.get());
            } else {
                new Rounds(HotSpot.open(), instrumentation, options, installer, cores).run();
            }
        } catch (UnsupportedOperationException e) {
            Agent.stepAside(e.getMessage() + "; use a stock JDK 25 on Linux, or remove the flag");
        } catch (RuntimeException | Error e) {
            // The application's handler for uncaught exceptions must not hear of this.
            Agent.stepAside("an internal error stopped the search for hot methods: " + Decisions.describe(e));
        }
    }

    /** Starting JVMCI and the first look take half a second of CPU time, which a short job should not pay. */
    private Cores awaitStart() {
        long start = System.nanoTime();
        Cores cores = new Cores();
        do {
            Pace.sleep(Cores.SHORTEST_WINDOW);
            cores.update();
        } while (cores.load() == Cores.Load.FULL && !options.force() && System.nanoTime() - start < LATEST_START);
        return cores;
    }
}
