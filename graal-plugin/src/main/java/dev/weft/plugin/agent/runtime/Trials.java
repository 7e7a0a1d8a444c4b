package dev.weft.plugin.agent.runtime;

import dev.weft.plugin.agent.bridge.Stopwatch;
import java.util.OptionalDouble;

/**
 * Checks a method's gain against the clock, for as long as its code stays. Now and then some calls run the original
 * loops, and are timed against calls that run the kernels. A trial that shows no gain is repeated with more calls, in
 * case the time is in a few long ones.
 */
final class Trials {
    private static final double LEAST_GAIN = 1.02;
    private static final int STRIKES = 3;
    private static final int LONGER_EACH_STRIKE = 8;
    private static final double LAP_NANOS = 100_000;
    private static final int LONGEST_LAP_SHIFT = 16;

    /** Two calls with kernels, which show how long a call is. */
    private static final int SIZING_LAPS = 2;
    /** One scalar call is enough if calls are long, unless there is doubt. */
    private static final int FEWEST_LAPS = 3;

    private static final double LONG_CALL_NANOS = 2e6;
    /** A trial that has run scalar code for this much longer than planned has met calls of another size. */
    private static final double OVERRUN_NANOS = 50e6;

    private static final long SHORTEST_REST = 1_000_000_000;
    /** After a trial, the rest is this many times its scalar calls, for each method that has trials. */
    private static final long REST_FACTOR = 250;

    private final Stopwatch stopwatch;
    private boolean isUnderWay;
    private long due;
    private int laps = SIZING_LAPS;
    private int lapShift;
    private int strikes;
    private OptionalDouble speedUp = OptionalDouble.empty();

    Trials(Stopwatch stopwatch, long now) {
        this.stopwatch = stopwatch;
        this.due = now;
    }

    Stopwatch stopwatch() {
        return stopwatch;
    }

    /** Over C2, as of the last trial that counted. */
    OptionalDouble speedUp() {
        return speedUp;
    }

    boolean hasWon() {
        return speedUp.isPresent() && strikes == 0;
    }

    boolean hasLost() {
        return strikes >= STRIKES;
    }

    /**
     * Ends a trial that is complete, and starts one that is due.
     *
     * @param methods how many share the time for trials
     * @return whether the next step should come soon
     */
    boolean step(long now, int methods) {
        boolean hasNews = isUnderWay && conclude(now, methods);
        if (!isUnderWay && !hasLost() && now - due >= 0) {
            isUnderWay = true;
            due = now;
            stopwatch.start(laps, lapShift);
            return hasNews || speedUp.isEmpty();
        }
        return false;
    }

    private boolean conclude(long now, int methods) {
        double scalarCall = stopwatch.nanosPerCall(Stopwatch.SCALAR);
        double kernelCall = stopwatch.nanosPerCall(Stopwatch.KERNELS);
        if (stopwatch.isRunning() && lapShift > 0 && stopwatch.scalarNanos() > OVERRUN_NANOS + laps * lapNanos()) {
            stopwatch.stop();
            plan(SIZING_LAPS, 0, now + SHORTEST_REST);
        } else if (stopwatch.isRunning()) {
            return false;
        } else if (kernelCall == 0) {
            // The last call is still running, or has thrown.
            if (now - due > SHORTEST_REST + REST_FACTOR * stopwatch.scalarNanos()) {
                plan(SIZING_LAPS, 0, now);
            }
        } else if (laps == SIZING_LAPS) {
            planFor(kernelCall, now + (kernelCall > LONG_CALL_NANOS ? (long) (REST_FACTOR * kernelCall) : 0));
        } else {
            judge(scalarCall, kernelCall, now, methods);
        }
        return !isUnderWay;
    }

    private void judge(double scalarCall, double kernelCall, long now, int methods) {
        double slowerCall = Math.max(scalarCall, kernelCall);
        boolean wasLongEnough = slowerCall * (1 << lapShift) > lapNanos() / 4 || lapShift == LONGEST_LAP_SHIFT;
        long rest = 0;
        if (wasLongEnough && scalarCall > 0) {
            speedUp = OptionalDouble.of(stopwatch.speedUp());
            strikes = speedUp.getAsDouble() < LEAST_GAIN ? strikes + 1 : 0;
            rest = strikes > 0 ? 0 : Math.max(SHORTEST_REST, REST_FACTOR * methods * stopwatch.scalarNanos());
        }
        planFor(slowerCall, now + rest);
    }

    private void planFor(double callNanos, long start) {
        plan(
                callNanos > LONG_CALL_NANOS && strikes == 0 ? FEWEST_LAPS : Stopwatch.MOST_LAPS,
                Math.clamp(Math.getExponent(lapNanos() / callNanos), 0, LONGEST_LAP_SHIFT),
                start);
    }

    private void plan(int nextLaps, int nextLapShift, long start) {
        isUnderWay = false;
        laps = nextLaps;
        lapShift = nextLapShift;
        due = start;
    }

    private double lapNanos() {
        return LAP_NANOS * Math.pow(LONGER_EACH_STRIKE, strikes);
    }
}
