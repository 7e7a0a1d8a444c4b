package dev.weft.plugin.agent.runtime;

import dev.weft.plugin.agent.time.CpuTime;
import dev.weft.plugin.agent.time.Sampler;
import java.util.concurrent.locks.LockSupport;

/** How often Weft's thread does what: often while something is going on, but within a small part of a core. */
final class Pace {
    private static final long SHORTEST_PAUSE = 50_000_000;
    static final long LONGEST_PAUSE = 500_000_000;
    /** Waking with cold caches takes most of a millisecond, which shows in a process that does nothing else. */
    private static final long IDLE_PAUSE = 1_250_000_000;
    /** Looking for hot methods, and looking for threads, each take at most one part in this many of the time. */
    private static final long REST_FACTOR = 300;
    /** The first looks are the slowest, and the ones in which a program's main loops are found. */
    private static final long FIRST_ALLOWANCE = 400_000_000;
    /** However large the code cache is, and however long the thread was kept from running. */
    private static final long LONGEST_BLINDNESS = 2_000_000_000;

    private static final long SHORTEST_THREAD_PAUSE = 4_000_000;

    private static final double LEAST_USE = 0.025;

    private double usedAtLastLook;
    private boolean processIsIdle;
    private long allowance = FIRST_ALLOWANCE;
    private long pause = SHORTEST_PAUSE;
    private long threadPause = SHORTEST_PAUSE;

    boolean hasAllowance() {
        return allowance >= 0;
    }

    /** Nothing gets hot in a process that uses no time. A time of zero is one that cannot be read. */
    boolean shouldLook() {
        double used = hasAllowance() ? CpuTime.ofThisProcess() : usedAtLastLook;
        boolean isDue = hasAllowance() && (used == 0 || used - usedAtLastLook > LEAST_USE);
        processIsIdle = hasAllowance() && !isDue;
        usedAtLastLook = isDue ? used : usedAtLastLook;
        return isDue;
    }

    void looked(long nanoseconds) {
        allowance = Math.max(allowance - nanoseconds, -LONGEST_BLINDNESS / REST_FACTOR);
    }

    /** A look costs little beside a compilation, and may find a method that should come next. */
    void compiled() {
        allowance = Math.max(allowance, 0);
    }

    /** Meanwhile, a sampler that is running follows new threads, more often if they come and go. */
    void rest(boolean isEager, Sampler sampler) {
        pause = isEager ? SHORTEST_PAUSE : Math.min(2 * pause, longestPause());
        allowance = Math.min(allowance + pause / REST_FACTOR, FIRST_ALLOWANCE);
        long left = pause;
        while (sampler.isRunning() && threadPause < left) {
            sleep(threadPause);
            left -= threadPause;
            follow(sampler);
        }
        sleep(left);
    }

    void follow(Sampler sampler) {
        long start = System.nanoTime();
        boolean foundNew = sampler.followThreads();
        long affordable = REST_FACTOR * (System.nanoTime() - start);
        threadPause =
                Math.clamp(Math.max(foundNew ? 0 : 2 * threadPause, affordable), SHORTEST_THREAD_PAUSE, longestPause());
    }

    private long longestPause() {
        return processIsIdle ? IDLE_PAUSE : LONGEST_PAUSE;
    }

    static void sleep(long nanoseconds) {
        Thread.interrupted();
        LockSupport.parkNanos(nanoseconds);
    }
}
