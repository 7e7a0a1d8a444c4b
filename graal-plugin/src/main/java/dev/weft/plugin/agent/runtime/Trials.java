package dev.weft.plugin.agent.runtime;

import dev.weft.plugin.agent.bridge.Stopwatch;
import java.util.OptionalDouble;

/**
 * Checks a method's gain against the clock, for as long as its code stays. Now and then some calls run the original
 * loops, and are timed against calls that run the kernels. A trial that shows no gain is repeated with more calls, in
 * case the time is in a few long ones.
 */
final class Trials {
    private static final int STRIKES = 3;
    private static final int LONGER_EACH_STRIKE = 8;
    private static final double LAP_NANOS = 100_000;
    /** What it costs to time a call, which may be several times the call itself. */
    private static final long CLOCK_NANOS = 80;
    /** With laps this long, a trial spends 10 ms on the clock. */
    private static final int LONGEST_LAP_SHIFT = 13;

    /** Two calls with kernels, which show how long a call is. */
    private static final int SIZING_LAPS = 2;
    /** One scalar call is enough if calls are long, unless there is doubt. */
    private static final int FEWEST_LAPS = 3;

    private static final double LONG_CALL_NANOS = 2e6;
    /** A trial that has run scalar code for this much longer than planned has met calls of another size. */
    private static final double OVERRUN_NANOS = 50e6;

    /** A call without its kernels is not expected to take more than this many times as long as the last ones did. */
    private static final double LARGEST_GAIN = 30;
    /** If calls are long, the first scalar one waits for this many. */
    private static final int CALLS_BEFORE_FIRST = 50;

    private static final long UNCALLED_AFTER = 3_000_000_000L;
    private static final long LONGEST_RETRY = 10_000_000_000L;
    private static final long SHORTEST_REST = 1_000_000_000;
    /** After a trial, the rest is this many times its cost, for each method that has trials. */
    private static final long REST_FACTOR = 250;

    private final Stopwatch stopwatch;
    private boolean isUnderWay;
    private long due;
    private int laps = SIZING_LAPS;
    private int lapShift;
    private int strikes;
    private double callNanos;
    private long lastProgress;
    private long lastProgressTime;
    private long lastOtherLoopTime;
    private OptionalDouble speedUp = OptionalDouble.empty();

    Trials(Stopwatch stopwatch, long now) {
        this.stopwatch = stopwatch;
        this.due = now;
        this.lastOtherLoopTime = now;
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

    /** Whether nothing has called the code since it was installed a while ago. */
    boolean isUncalled(long now) {
        return isUnderWay && callNanos == 0 && stopwatch.callsBegun() == 0 && now - due > UNCALLED_AFTER;
    }

    /** Whether none of the method's loops with kernels has run for a while. */
    boolean isSilent(long now) {
        lastOtherLoopTime = stopwatch.takeOtherLoopRan() ? now : lastOtherLoopTime;
        return stopwatch.timesOneLoop()
                && now - lastOtherLoopTime > UNCALLED_AFTER
                && isUnderWay
                && stopwatch.callsBegun() == stopwatch.callsReturned()
                && now - lastProgressTime > UNCALLED_AFTER;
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
            lastProgress = 0;
            lastProgressTime = now;
            stopwatch.start(laps, lapShift);
            return hasNews || speedUp.isEmpty();
        }
        return false;
    }

    private boolean conclude(long now, int methods) {
        long cost = stopwatch.scalarCost() + CLOCK_NANOS * stopwatch.callsReturned();
        long rest = Math.max(SHORTEST_REST, REST_FACTOR * methods * cost);
        if (isStuck(now)) {
            plan(SIZING_LAPS, 0, now + rest);
        } else if (stopwatch.isRunning() || stopwatch.nanosPerCall(Stopwatch.KERNELS) == 0) {
            if (stopwatch.scalarNanos() > OVERRUN_NANOS + patience()) {
                planNext(0, now + Math.min(rest, LONGEST_RETRY));
            }
        } else if (laps == SIZING_LAPS) {
            // Only a scalar call shows how many of those fit a lap, so the first trial has one in each.
            callNanos = stopwatch.meanCallNanos();
            plan(lapsFor(0), 0, now + (callNanos > LONG_CALL_NANOS ? (long) (CALLS_BEFORE_FIRST * callNanos) : 0));
        } else if (timedTooLittle()) {
            planNext(lapShift + 1, now);
        } else {
            speedUp = OptionalDouble.of(stopwatch.speedUp());
            strikes = stopwatch.showsGain() ? 0 : strikes + 1;
            // With several calls in a lap, sizes that go round in a cycle fall on both sides alike.
            planNext(strikes > 0 ? Math.max(strikes + 1, lapShift) : lapShift - 1, strikes > 0 ? now : now + rest);
        }
        return !isUnderWay;
    }

    private boolean timedTooLittle() {
        double scalarCall = stopwatch.nanosPerCall(Stopwatch.SCALAR);
        double lap = Math.max(scalarCall, stopwatch.nanosPerCall(Stopwatch.KERNELS)) * (1 << lapShift);
        return scalarCall == 0 || (lap < lapNanos() / 4 && lapShift < LONGEST_LAP_SHIFT);
    }

    /** Whether a call has thrown, or has gone on for far longer than those before it, perhaps without its kernels. */
    private boolean isStuck(long now) {
        long progress = stopwatch.callsBegun() + stopwatch.callsReturned();
        lastProgressTime = progress == lastProgress ? lastProgressTime : now;
        lastProgress = progress;
        boolean mayWait = laps == SIZING_LAPS && (stopwatch.isRunning() || now - lastProgressTime < LONGEST_RETRY);
        return !mayWait
                && stopwatch.callsBegun() > stopwatch.callsReturned()
                && now - lastProgressTime > OVERRUN_NANOS + LARGEST_GAIN * callNanos;
    }

    /** How long the scalar laps may take if calls are as they were. */
    private double patience() {
        return LARGEST_GAIN * callNanos * laps / 2 * (1 << lapShift);
    }

    /** Sizes the next trial's laps by the calls of this one. */
    private void planNext(int leastShift, long start) {
        callNanos = stopwatch.meanCallNanos();
        int shift = Math.clamp(Math.max(leastShift, Math.getExponent(lapNanos() / callNanos)), 0, LONGEST_LAP_SHIFT);
        plan(lapsFor(shift), shift, start);
    }

    private int lapsFor(int shift) {
        return callNanos > LONG_CALL_NANOS && shift == 0 ? FEWEST_LAPS : Stopwatch.MOST_LAPS;
    }

    private void plan(int nextLaps, int nextLapShift, long start) {
        stopwatch.stop();
        isUnderWay = false;
        laps = nextLaps;
        lapShift = nextLapShift;
        due = start;
    }

    private double lapNanos() {
        return LAP_NANOS * Math.pow(LONGER_EACH_STRIKE, strikes);
    }
}
