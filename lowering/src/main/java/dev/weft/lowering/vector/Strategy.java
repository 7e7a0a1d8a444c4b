package dev.weft.lowering.vector;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.target.Target;
import java.util.List;

/**
 * How a kernel keeps some of a loop's carried values. A body has any number of strategies, which share its steps. The
 * questions here are asked before a recipe is chosen.
 */
interface Strategy {
    /**
     * Where a strategy makes its variables.
     *
     * @param step gives the registers of invariants
     * @param recipe that of a full step
     * @param unroll how many such steps the main loop has
     * @param alwaysSteps whether the kernel runs at least one step
     */
    record Start(Context context, Step step, Recipe recipe, int unroll, boolean alwaysSteps) {}

    /** An operation that the target must have. */
    record Need(Op op, Type lane) {}

    /**
     * What it asks of the two ends of a run.
     *
     * @param spared how many of the offered iterations to leave undone
     * @param wantsSingleIterations whether even a step of one iteration beats the scalar loop
     * @param fixedCycles the latency of starting and finishing, beyond what their instructions show
     */
    record Ends(int fewestTrips, int spared, boolean wantsSingleIterations, double fixedCycles) {
        static final Ends PLAIN = new Ends(1, 0, false, 0);

        Ends and(Ends other) {
            return new Ends(
                    Math.max(fewestTrips, other.fewestTrips),
                    Math.max(spared, other.spared),
                    wantsSingleIterations || other.wantsSingleIterations,
                    Math.max(fixedCycles, other.fixedCycles));
        }
    }

    Carry start(Start start);

    default List<Need> needs() {
        return List.of();
    }

    /** Lists of nodes that it wants side by side, from which {@link Families} grow. */
    default List<List<Node>> alike() {
        return List.of();
    }

    /** The cycles from its variables to their next values, which no step can be quicker than. */
    default double latency(Recipe recipe) {
        return 0;
    }

    /** How many iterations a step should have for that latency to be hidden. */
    default int longStep(int vectorSize) {
        return 1;
    }

    default int widestVector(Target target) {
        return Integer.MAX_VALUE;
    }

    default Ends ends() {
        return Ends.PLAIN;
    }

    /** Whether its lanes must hold the iterations in order. */
    default boolean needsOrder() {
        return false;
    }

    /** Whether it can leave out the idle lanes of a step that runs only some of its iterations. */
    default boolean takesPartialSteps() {
        return false;
    }
}
