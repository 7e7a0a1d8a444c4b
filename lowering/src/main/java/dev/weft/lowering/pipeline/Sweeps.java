package dev.weft.lowering.pipeline;

import dev.weft.lowering.Outcome;
import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.nest.Jam;
import dev.weft.lowering.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Plans a nest by its {@linkplain Jam jammed sweeps}, if that beats a kernel for each sweep on its own. */
final class Sweeps {
    private static final double CLEAR_GAIN = 1.15;

    private Sweeps() {}

    static Outcome<List<Plan>> plan(Loop nest, Function<Loop, Outcome<List<Plan>>> planFlat) {
        int copies = Jam.copiesFor(nest);
        if (copies < 2) {
            return Outcome.declined(0, Plan.Estimate.INNER_LOOP_GAINS_MORE);
        }
        return plan(nest, copies, planFlat)
                .then(jammed -> plan(nest, 1, planFlat).map(single -> jammed.stream()
                        .map(plan -> plan.withEstimate(estimate(
                                nest, copies, plan.estimate(), single.getFirst().estimate())))
                        .toList()));
    }

    private static Outcome<List<Plan>> plan(Loop nest, int copies, Function<Loop, Outcome<List<Plan>>> planFlat) {
        return Jam.of(nest, copies).then(sweep -> planFlat.apply(sweep.loop()).then(plans -> {
            List<Plan> whole = plans.stream()
                    .filter(plan -> !plan.mayStopEarly() && !plan.entry().hasDetours())
                    .map(plan -> repeated(plan, sweep))
                    .toList();
            return whole.isEmpty() ? Outcome.declined(0, "its inner loop may stop halfway") : Outcome.done(whole);
        }));
    }

    private static Plan repeated(Plan plan, Jam.Sweep sweep) {
        List<Node> checks = new ArrayList<>(plan.entry().overlapChecks());
        checks.add(plan.count().apply(Op.EQ, sweep.count()));
        return new Plan(
                plan.entry().withOverlapChecks(checks),
                plan.minTrips(),
                plan.kernel(),
                sweep.after(),
                plan.pause(),
                plan.passes(),
                plan.estimate(),
                true);
    }

    /** For a run of the outer loop. The iterations that are left over are swept one by one. */
    private static Plan.Estimate estimate(Loop nest, int copies, Plan.Estimate jammed, Plan.Estimate single) {
        double trips = nest.origin().likelyTrips();
        double sweeps = Math.max(1, Math.floor(trips / copies));
        double each = Math.min(single.weftCycles(), single.scalarCycles());
        double weft = sweeps * jammed.weftCycles() + Math.max(0, trips - sweeps * copies) * each;
        boolean gains = CLEAR_GAIN * weft < trips * Math.min(each, single.stockCycles());
        return new Plan.Estimate(
                trips * single.stockCycles(),
                weft,
                trips * single.scalarCycles(),
                jammed.fewestTrips(),
                Optional.of(Plan.Estimate.INNER_LOOP_GAINS_MORE).filter(_ -> !gains));
    }
}
