package dev.weft.plugin.compiler.lift;

import java.util.List;
import java.util.OptionalDouble;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import jdk.graal.compiler.core.common.util.CompilationAlarm;

/**
 * How far symbolic execution may go.
 *
 * @param versions the most versions to lift
 * @param maxTrips the most times that an inner loop is unrolled
 * @param likelyTrips for an inner loop whose count is known only at run time: given the profile's mean, if any, the
 *     counts to specialize for, best first
 * @param cutsColdPaths whether to leave rarely taken branches to the original code even if they can be lifted
 * @param rarestSide a side of an invariant branch that the profile has seen less often gets no version of its own
 * @param keepsLoops whether an inner loop that is not unrolled may stay a loop
 * @param readsRows whether a kernel may load references, which under some collectors it may not
 */
public record Limits(
        int versions,
        int maxTrips,
        Function<OptionalDouble, List<Integer>> likelyTrips,
        boolean cutsColdPaths,
        double rarestSide,
        boolean keepsLoops,
        boolean readsRows) {
    /** Among the likely trips, this stands for a version that keeps the loop. */
    public static final int KEPT = -1;

    private static final double RARE = 0.001;

    /** The share of a compilation's time after which a loop gets no further versions. */
    private static final double TIME_FOR_VERSIONS = 0.5;

    public static boolean isLate() {
        CompilationAlarm alarm = CompilationAlarm.current();
        return alarm.isEnabled()
                && alarm.elapsed() > TIME_FOR_VERSIONS * alarm.getPeriod() * TimeUnit.SECONDS.toNanos(1);
    }

    public Limits(
            int versions, int maxTrips, Function<OptionalDouble, List<Integer>> likelyTrips, boolean cutsColdPaths) {
        this(versions, maxTrips, likelyTrips, cutsColdPaths, RARE);
    }

    public Limits(
            int versions,
            int maxTrips,
            Function<OptionalDouble, List<Integer>> likelyTrips,
            boolean cutsColdPaths,
            double rarestSide) {
        this(versions, maxTrips, likelyTrips, cutsColdPaths, rarestSide, false, false);
    }

    public Limits forNests(boolean newKeepsLoops, boolean newReadsRows) {
        return new Limits(versions, maxTrips, likelyTrips, cutsColdPaths, rarestSide, newKeepsLoops, newReadsRows);
    }
}
