package dev.weft.plugin.phase;

import dev.weft.lowering.Outcome;
import dev.weft.plugin.lift.Region;
import dev.weft.plugin.lift.Sources;
import dev.weft.plugin.splice.LoopSplicer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import jdk.graal.compiler.nodes.GraphState;
import jdk.graal.compiler.nodes.StructuredGraph;
import jdk.graal.compiler.phases.BasePhase;
import jdk.graal.compiler.phases.common.CanonicalizerPhase;
import jdk.graal.compiler.phases.tiers.HighTierContext;

/** Plans a method's loops while they are still plain: inlined and cleaned up, but neither peeled nor unrolled. */
final class VectorizePhase extends BasePhase<HighTierContext> {
    private final Compilation compilation;

    VectorizePhase(Compilation compilation) {
        this.compilation = compilation;
    }

    @Override
    public Optional<NotApplicable> notApplicableTo(GraphState state) {
        return NotApplicable.unlessRunBefore(this, GraphState.StageFlag.HIGH_TIER_LOWERING, state);
    }

    @Override
    protected void run(StructuredGraph graph, HighTierContext context) {
        List<PlannedLoop> planned = new ArrayList<>();
        new Planner(Region.controlFlow(graph), context, compilation).planAll().forEach((loop, outcome) -> {
            switch (outcome) {
                case Outcome.Done<PlannedLoop>(PlannedLoop done) -> {
                    planned.add(done);
                    compilation.add(done);
                }
                case Outcome.Declined<PlannedLoop>(int line, String reason, String hint) ->
                    compilation.report(new LoopOutcome.Declined(
                            Sources.method(loop),
                            Sources.line(loop),
                            line > 0 ? "line " + line + ": " + reason : reason,
                            hint));
            }
        });
        if (Profit.isClear(graph, planned)) {
            compilation.markWorthwhile();
        }
        compilation.backend(context.getMetaAccess()).ifPresent(backend -> {
            planned.forEach(loop -> LoopSplicer.splice(loop.lifted(), loop.alternatives(), backend));
            CanonicalizerPhase.create().apply(graph, context);
        });
    }
}
