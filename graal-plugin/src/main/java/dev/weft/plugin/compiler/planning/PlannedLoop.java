package dev.weft.plugin.compiler.planning;

import dev.weft.lowering.plan.Plan;
import dev.weft.plugin.compiler.lift.LiftedLoop;
import dev.weft.plugin.compiler.lift.Sources;
import dev.weft.plugin.compiler.splice.LoopSplicer.Alternative;
import java.util.List;
import java.util.stream.Stream;
import jdk.graal.compiler.nodes.LoopBeginNode;

/**
 * A loop with a plan for at least one of its versions.
 *
 * @param alternatives the likeliest first
 * @param coverage the share of the profile that they serve
 */
public record PlannedLoop(LiftedLoop lifted, List<Alternative> alternatives, double coverage) {
    /** With the plans of another lifting, with the same hosts, for the runs that these turn down. */
    PlannedLoop orElse(PlannedLoop other) {
        return new PlannedLoop(
                lifted,
                Stream.concat(alternatives.stream(), other.alternatives.stream())
                        .toList(),
                Math.max(coverage, other.coverage));
    }

    Plan likeliest() {
        return alternatives.getFirst().plan();
    }

    /** Whether the profile has the loop run long enough to reach its kernel. */
    boolean isLongEnough() {
        return likeliest().isFixed()
                || likeliest().repeats()
                || lifted.versions().getFirst().loop().origin().likelyTrips()
                        >= alternatives.getFirst().fewestTrips();
    }

    /** Whether it is written in the method that is being compiled, and not in one that was inlined. */
    boolean isMethodsOwn() {
        return isOwn(lifted.begin());
    }

    static boolean isOwn(LoopBeginNode loop) {
        return loop.stateAfter().outerFrameState() == null;
    }

    LoopOutcome outcome() {
        LoopBeginNode loop = lifted.begin();
        return LoopOutcome.Planned.of(Sources.method(loop), Sources.line(loop), loop.stateAfter().bci, likeliest());
    }
}
