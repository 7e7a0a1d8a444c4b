package dev.weft.plugin.agent.bridge;

/**
 * How a {@link Stopwatch} times straight-line code. One call is over in less time than a reading of the clock, which would
 * also keep it from overlapping the next. So what counts as a call is a burst of them, with all that the caller does in
 * between. That includes its waits for a kernel's stores, but also hides a gain behind any other work.
 *
 * @param excessCycles the model's time for one call without the kernel, less its time under C2
 */
public record Bursts(double excessCycles) {
    /** The logarithm of the calls in a burst. */
    public static final int SHIFT = 4;

    /** On the high side, so that doubt favours the kernel that the model chose. */
    private static final double CYCLES_PER_NANO = 4;

    /** A burst that takes more than this many times the mean has met a pause, and counts only that much. */
    private static final int PAUSE = 4;

    private static final long LONGEST_NANOS = 200_000;

    /** Under C2, given the time without the kernel. */
    double stockNanos(double scalarNanos) {
        return Math.max(scalarNanos / 2, scalarNanos - (1 << SHIFT) * excessCycles / CYCLES_PER_NANO);
    }

    /** @param meanNanos of the last trial's bursts, or 0 */
    static long longest(double meanNanos) {
        return meanNanos == 0 ? LONGEST_NANOS : Math.min(LONGEST_NANOS, (long) (PAUSE * meanNanos));
    }
}
