package dev.weft.plugin.agent.runtime;

import dev.weft.plugin.agent.hotspot.HotSpot;
import dev.weft.plugin.agent.hotspot.Nmethod;
import dev.weft.plugin.agent.options.Options;
import dev.weft.plugin.agent.report.Reporter;
import dev.weft.plugin.boot.Agent;
import dev.weft.plugin.compiler.driver.Decisions;
import java.lang.instrument.Instrumentation;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Weft's one thread. It looks at what HotSpot has compiled since it last looked, does what is due, and sleeps. */
final class Watcher implements Runnable {
    private static final long FIRST_PAUSE = TimeUnit.MILLISECONDS.toNanos(100);
    private static final long SHORTEST_PAUSE = TimeUnit.MILLISECONDS.toNanos(50);
    private static final long LONGEST_PAUSE = TimeUnit.MILLISECONDS.toNanos(500);
    /** With no new code for this long, HotSpot's compilers are taken to have nothing to do. */
    private static final long IDLE_AFTER = TimeUnit.SECONDS.toNanos(1);

    /** While HotSpot is busy compiling, the thread rests this many times as long as it looks. */
    private static final int REST_FACTOR = 10;

    private final Instrumentation instrumentation;
    private final Options options;
    private final Installer installer;
    private final Reporter reporter;

    Watcher(Instrumentation instrumentation, Options options, Installer installer, Reporter reporter) {
        this.instrumentation = instrumentation;
        this.options = options;
        this.installer = installer;
        this.reporter = reporter;
    }

    @Override
    public void run() {
        sleep(FIRST_PAUSE);
        try {
            Optional<String> obstacle = Environment.obstacle(options);
            if (obstacle.isPresent()) {
                Agent.stepAside(obstacle.get());
            } else {
                watch(HotSpot.open());
            }
        } catch (UnsupportedOperationException e) {
            Agent.stepAside(e.getMessage() + "; use a stock JDK 25 on Linux, or remove the flag");
        } catch (RuntimeException | Error e) {
            // The application's handler for uncaught exceptions must not hear of this.
            Agent.stepAside("an internal error stopped the search for hot methods: " + Decisions.describe(e));
        }
    }

    private void watch(HotSpot vm) {
        HotMethods hotMethods = new HotMethods(vm, instrumentation);
        Callers callers = new Callers(vm.code());
        Agenda agenda = new Agenda(options, new Takeover.Tools(vm, installer, callers, reporter));
        BitSet seen = new BitSet();
        long pause = SHORTEST_PAUSE;
        long lastCompiled = System.nanoTime();
        while (true) {
            boolean worked = false;
            try {
                long start = System.nanoTime();
                List<Nmethod> fresh = vm.code().list(id -> !seen.get(id));
                fresh.forEach(code -> seen.set(code.id()));
                callers.evictStragglers(fresh);
                hotMethods.in(fresh).forEach(agenda::consider);
                long looked = System.nanoTime() - start;
                pause = Math.clamp(fresh.isEmpty() ? 2 * pause : REST_FACTOR * looked, SHORTEST_PAUSE, LONGEST_PAUSE);
                lastCompiled = fresh.isEmpty() ? lastCompiled : start;
                worked = agenda.doNext(start - lastCompiled > IDLE_AFTER);
            } catch (OutOfMemoryError _) {
                pause = LONGEST_PAUSE; // The application filled the heap, and may well recover.
            }
            if (!worked) {
                sleep(pause);
            }
        }
    }

    private static void sleep(long nanoseconds) {
        Thread.interrupted();
        LockSupport.parkNanos(nanoseconds);
    }
}
