package dev.weft.plugin.agent.time;

/** Whether a core is left over by the program, by HotSpot's compilers and collectors, and by other processes. */
public final class SpareCore {
    /** Ten of the kernel's ticks, and one period of a container's CPU quota. */
    public static final long SHORTEST_WINDOW = 100_000_000;

    private static final double MOST_OF_A_CORE = 0.55;

    private long since;
    private double used;
    private double idle;
    private boolean exists;

    public SpareCore() {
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
            exists = Math.min(allowed, (idle - idleBefore) / seconds) > MOST_OF_A_CORE;
        }
    }

    /** Leaves the time until now out of the next judgement, because Weft itself has been at work. */
    public void restart() {
        since = System.nanoTime();
        used = CpuTime.ofThisProcess();
        idle = CpuTime.idle();
    }

    public void forget() {
        exists = false;
    }

    public boolean exists() {
        return exists;
    }
}
