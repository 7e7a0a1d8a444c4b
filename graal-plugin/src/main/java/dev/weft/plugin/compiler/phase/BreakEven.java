package dev.weft.plugin.compiler.phase;

import dev.weft.lowering.cost.Cost;
import dev.weft.lowering.ir.Origin;
import dev.weft.lowering.machine.Instruction;
import dev.weft.lowering.plan.Plan;
import dev.weft.lowering.target.Target;

/** Where a kernel starts to beat the scalar loop behind it. */
final class BreakEven {
    /** From the first load to the last store of a single step, which nothing overlaps. */
    private static final double STEP_LATENCY = 8;

    /** A masked load waits for any recent store to its whole width, and short arrays lie that close to each other. */
    private static final double MASKED_STEP_STALL = 30;

    private static final double SET_UP_INSTRUCTIONS_PER_CYCLE = 2;

    private static final int MOST_TRIPS = 32;

    private BreakEven() {}

    static int trips(Plan plan, Origin origin, Target target) {
        if (plan.isFixed()) {
            return plan.minTrips();
        }
        long setUp = plan.kernel().body().stream()
                .filter(Instruction.class::isInstance)
                .count();
        double fixed = Cost.entryCycles(plan.entry())
                + setUp / SET_UP_INSTRUCTIONS_PER_CYCLE
                + STEP_LATENCY
                + (target.hasPartialSteps() && plan.minTrips() == 1 ? MASKED_STEP_STALL : 0);
        double scalarCycles = Math.max(1, plan.estimate().stockCycles() / Math.max(1, origin.likelyTrips()));
        return Math.max(plan.minTrips(), (int) Math.min(MOST_TRIPS, fixed / scalarCycles));
    }
}
