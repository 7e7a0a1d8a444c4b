package dev.weft.plugin.agent.runtime;

import dev.weft.plugin.agent.loading.CompilerHost;
import dev.weft.plugin.agent.report.Reporter;
import dev.weft.plugin.agent.time.Cores;
import dev.weft.plugin.agent.time.CpuTime;
import dev.weft.plugin.agent.time.Usage;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Chooses what to compile and when: the method with the largest share first, as soon as that pays. */
final class Scheduler {
    /** For this long, a core that was spare is taken to have stayed so while Weft used it. */
    private static final long FIRST_RUN = 600_000_000;

    /** The runs grow to this while every pause between them finds the core spare. */
    private static final long LONGEST_RUN = 4 * FIRST_RUN;

    /** Even on a spare core, loading Graal slows a program a little, and a job this short would gain nothing. */
    private static final double EARLIEST_SECONDS = 0.95;

    private static final long IDLE_AFTER = 3_000_000_000L;

    enum Progress {
        /** Something was compiled, and more may be due at once. */
        WORKED,
        /** A method may soon be worth compiling. */
        NEAR,
        NONE
    }

    private final CompilerHost compiler;
    private final Reporter reporter;
    private final Cores cores;
    private final Economy economy = new Economy();
    private final boolean force;
    private long runStart;
    private long runLength = FIRST_RUN;
    private boolean isInRun;
    private long lastWork = System.nanoTime();
    private boolean saidIdle;
    private double lastSeconds;

    /** @param force whether to compile without waiting until it pays */
    Scheduler(CompilerHost compiler, Reporter reporter, Cores cores, boolean force) {
        this.force = force;
        this.compiler = compiler;
        this.reporter = reporter;
        this.cores = cores;
    }

    /** Compiles at most one method. */
    Progress doNext(List<Takeover> takeovers) {
        long now = System.nanoTime();
        for (Takeover takeover : takeovers) {
            if (takeover.mayBeRunningElsewhere() && compiler.hasRoom() && takeover.replaceRunningLoop()) {
                return worked();
            }
        }
        List<Takeover> ready = ready(takeovers, now);
        List<Usage> usages = ready.stream().map(Takeover::usage).toList();
        if (ready.isEmpty()) {
            isInRun = false;
            runLength = FIRST_RUN;
            return rest(now);
        }
        judgeCores(now);
        if (!force && reporter.seconds() < EARLIEST_SECONDS) {
            return Progress.NEAR;
        }
        boolean isLoaded = compiler.isLoaded();
        if (!force && !economy.justifies(usages, isLoaded, cores.load())) {
            isInRun = false;
            boolean needsOnlyCore = economy.justifies(usages, isLoaded, Cores.Load.SPARE);
            double seconds = usages.stream().mapToDouble(Usage::seconds).sum();
            boolean isGrowing = seconds != lastSeconds;
            lastSeconds = seconds;
            if (needsOnlyCore && isGrowing) {
                ready.forEach(takeover -> takeover.sayWaiting("no core is idle, and compiling it does not pay yet"));
                saidIdle = false;
                lastWork = now;
            }
            // Waiting for a core can take long, and each round is then taken from the program.
            boolean isNear = isLoaded || !needsOnlyCore;
            return isNear && now - lastWork < IDLE_AFTER ? Progress.NEAR : rest(now);
        }
        if (!compiler.hasRoom()) {
            ready.forEach(takeover -> takeover.sayWaiting("the program needs the memory that Graal would take"));
            return rest(now);
        }
        compile(ready.getFirst(), isLoaded, now);
        ready.getFirst().relieve(ready);
        return worked();
    }

    /** Whether Weft is in a run of compilations that began when C1 and C2 had little to do. */
    boolean isUsingSpareCore() {
        return isInRun && cores.load() == Cores.Load.SPARE;
    }

    private static List<Takeover> ready(List<Takeover> takeovers, long now) {
        List<Takeover> ready = new ArrayList<>(takeovers);
        ready.removeIf(takeover -> !takeover.isReady(now));
        ready.sort(Comparator.comparingDouble(takeover -> -takeover.usage().share()));
        return ready;
    }

    /** Between runs of compilations Weft pauses, which also lets C1 and C2 get on with the program's methods. */
    private void judgeCores(long now) {
        if (!isInRun) {
            cores.update();
        } else if (now - runStart > runLength) {
            isInRun = false;
            runLength = cores.load() == Cores.Load.SPARE ? Math.min(2 * runLength, LONGEST_RUN) : FIRST_RUN;
            cores.forget();
        }
    }

    private void compile(Takeover takeover, boolean isLoaded, long now) {
        if (!isInRun) {
            isInRun = true;
            runStart = now;
        }
        double before = CpuTime.ofThisThread();
        takeover.compile();
        economy.note(CpuTime.ofThisThread() - before, isLoaded);
    }

    private Progress worked() {
        cores.restart();
        saidIdle = false;
        lastWork = System.nanoTime();
        return Progress.WORKED;
    }

    private Progress rest(long now) {
        if (!saidIdle && now - lastWork > IDLE_AFTER) {
            saidIdle = true;
            reporter.log("idle: nothing more is worth compiling");
        }
        compiler.noteIdle(now - lastWork);
        return Progress.NONE;
    }
}
