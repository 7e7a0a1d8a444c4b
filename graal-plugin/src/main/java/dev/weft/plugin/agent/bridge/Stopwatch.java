package dev.weft.plugin.agent.bridge;

import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The words through which a method's code times some of its own calls, with its kernels and without. A trial is a
 * series of laps of equally many calls. The laps count down, and go in fours:
 *
 * <pre>
 * 3: scalar, to warm up    2: scalar    1: kernels, to warm up    0: kernels
 * </pre>
 *
 * Threads may lose each other's updates, which only makes a trial longer.
 */
public final class Stopwatch {
    public static final int MOST_LAPS = 16;
    /** The bit of a lap's number that keeps its calls out of the kernels. */
    public static final int SCALAR = 2;

    public static final int KERNELS = 0;
    /** The word of a lap has its calls in this many low bits, and their nanoseconds above. */
    public static final int CALL_BITS = 20;

    /** The index of the word with the calls that are still to be timed. Each lap's word is at its own number. */
    public static final int CALLS_LEFT = MOST_LAPS;
    /** The index of the word with the logarithm of a lap's calls. */
    public static final int LAP_SHIFT = MOST_LAPS + 1;

    /** The index of a word that is not zero while scalar laps may skip kernels. A long call looks again at each loop. */
    public static final int MAY_SKIP = MOST_LAPS + 2;

    /** The indices of the words with the time at which the current burst began, and the most that a burst counts for. */
    public static final int BURST_START = MOST_LAPS + 3;

    public static final int LONGEST_BURST = MOST_LAPS + 4;

    /** The index of a word that the method's other loops with kernels set, where only one is timed. */
    public static final int OTHER_LOOP_RAN = MOST_LAPS + 5;

    private static final int LAPS_IN_ROUND = 4;
    private static final double LEAST_GAIN = 1.02;

    private final long[] words = new long[OTHER_LOOP_RAN + 1];
    private final double handicap;
    private final @Nullable Bursts bursts;
    private final boolean timesOneLoop;
    private long planned;

    private Stopwatch(double handicap, @Nullable Bursts bursts, boolean timesOneLoop) {
        this.handicap = handicap;
        this.bursts = bursts;
        this.timesOneLoop = timesOneLoop;
    }

    /** For whole calls. The handicap is the model's time for the code without its kernels, over its time under C2. */
    public static Stopwatch ofCalls(double handicap) {
        return new Stopwatch(handicap, null, false);
    }

    /** The same for the runs of one loop. */
    public static Stopwatch ofLoop(double handicap) {
        return new Stopwatch(handicap, null, true);
    }

    public static Stopwatch of(Bursts bursts) {
        return new Stopwatch(1, bursts, false);
    }

    public boolean timesOneLoop() {
        return timesOneLoop;
    }

    /** Whether another loop with kernels has run since this was last asked. */
    public boolean takeOtherLoopRan() {
        boolean ran = words[OTHER_LOOP_RAN] != 0;
        words[OTHER_LOOP_RAN] = 0;
        return ran;
    }

    public boolean timesBursts() {
        return bursts != null;
    }

    /** The code refers to this array, but does not keep it alive. */
    public long[] words() {
        return words;
    }

    /** Over C2, by the last trial. */
    public double speedUp() {
        return stockNanos(nanosPerCall(SCALAR)) / nanosPerCall(KERNELS);
    }

    /** Whether the last trial speaks for the kernels. Other work makes bursts noisy, so they must lose every round. */
    public boolean showsGain() {
        if (bursts == null) {
            return speedUp() >= LEAST_GAIN;
        }
        return IntStream.iterate(0, lap -> lap < MOST_LAPS, lap -> lap + LAPS_IN_ROUND)
                .anyMatch(lap -> stockNanos(mean(lap + SCALAR)) > mean(lap + KERNELS));
    }

    private double stockNanos(double scalarNanos) {
        return bursts == null ? scalarNanos / handicap : bursts.stockNanos(scalarNanos);
    }

    private double mean(int lap) {
        return nanoseconds(lap) / (double) Math.max(1, calls(lap));
    }

    private int callShift() {
        return bursts == null ? 0 : Bursts.SHIFT;
    }

    public void start(int laps, int lapShift) {
        long longestBurst = Bursts.longest(nanosPerCall(SCALAR));
        Arrays.fill(words, 0);
        words[LONGEST_BURST] = longestBurst;
        words[BURST_START] = System.nanoTime();
        words[LAP_SHIFT] = (long) lapShift + callShift();
        words[MAY_SKIP] = laps > SCALAR ? 1 : 0;
        planned = (long) laps << lapShift;
        VarHandle.releaseFence();
        words[CALLS_LEFT] = planned << callShift();
    }

    public void stop() {
        words[CALLS_LEFT] = 0;
        words[MAY_SKIP] = 0;
    }

    public boolean isRunning() {
        return callsBegun() < planned;
    }

    public long callsBegun() {
        VarHandle.acquireFence();
        return ((planned << callShift()) - words[CALLS_LEFT]) >> callShift();
    }

    public long callsReturned() {
        return IntStream.range(0, MOST_LAPS).mapToLong(this::calls).sum();
    }

    /**
     * The mean of the last trial's laps on one side, or zero if none of their calls has returned. Of several laps the
     * slowest is left out, since a pause may have hit it.
     */
    public double nanosPerCall(int side) {
        long nanoseconds = 0;
        long calls = 0;
        int slowest = side;
        for (int lap = side; lap < MOST_LAPS; lap += LAPS_IN_ROUND) {
            nanoseconds += nanoseconds(lap);
            calls += calls(lap);
            slowest = nanoseconds(lap) > nanoseconds(slowest) ? lap : slowest;
        }
        if (calls > calls(slowest)) {
            nanoseconds -= nanoseconds(slowest);
            calls -= calls(slowest);
        }
        return calls == 0 ? 0 : Math.max(1, nanoseconds / (double) calls);
    }

    /** Over all the calls of the last trial that have returned. */
    public double meanCallNanos() {
        long nanoseconds =
                IntStream.range(0, MOST_LAPS).mapToLong(this::nanoseconds).sum();
        return Math.max(1, nanoseconds / (double) Math.max(1, callsReturned()));
    }

    /** For how long the last trial has kept calls out of the kernels. */
    public long scalarNanos() {
        long nanoseconds = 0;
        for (int lap = 0; lap < MOST_LAPS; lap++) {
            nanoseconds += (lap & SCALAR) == 0 ? 0 : nanoseconds(lap);
        }
        return nanoseconds;
    }

    /** The same, but if there were several scalar laps, the slowest counts a tenth, since a pause may have hit it. */
    public long scalarCost() {
        long slowest = IntStream.range(0, MOST_LAPS)
                .filter(lap -> (lap & SCALAR) != 0)
                .mapToLong(this::nanoseconds)
                .max()
                .orElseThrow();
        return scalarNanos() - (slowest == scalarNanos() ? 0 : slowest - slowest / 10);
    }

    private long calls(int lap) {
        return words[lap] & ((1 << CALL_BITS) - 1);
    }

    private long nanoseconds(int lap) {
        return words[lap] >> CALL_BITS;
    }
}
