package dev.weft.plugin.agent.time;

/** Whether a core is left over for Weft. HotSpot's compilers and collectors count as part of the program. */
public final class Cores {
    /** Ten of the kernel's ticks, and one period of a container's CPU quota. */
    public static final long SHORTEST_WINDOW = 100_000_000;

    private static final double MOST_OF_A_CORE = 0.55;

    public enum Load {
        SPARE,
        /** The program leaves a core, but other processes use it. */
        SHARED,
        FULL
    }

    private long since;
    private double used;
    private double idle;
    private Load load = Load.FULL;

    public Cores() {
        restart();
    }

    /** Judges the time since the last judgement, unless that is too short to tell. */
    public void update() {
        long elapsed = System.nanoTime() - since;
        if (elapsed >= SHORTEST_WINDOW) {
            double usedBefore = used;
            double idleBefore = idle;
            restart();
            double seconds = elapsed / 1e9;
            double allowed = Runtime.getRuntime().availableProcessors() - (used - usedBefore) / seconds;
            boolean machineHasOne = (idle - idleBefore) / seconds > MOST_OF_A_CORE;
            load = allowed < MOST_OF_A_CORE ? Load.FULL : machineHasOne ? Load.SPARE : Load.SHARED;
        }
    }

    /** Leaves the time until now out of the next judgement, because Weft itself has been at work. */
    public void restart() {
        since = System.nanoTime();
        used = CpuTime.ofThisProcess();
        idle = CpuTime.idle();
    }

    /** Assumes the worst until the next judgement. */
    public void forget() {
        load = Load.FULL;
    }

    public Load load() {
        return load;
    }
}
