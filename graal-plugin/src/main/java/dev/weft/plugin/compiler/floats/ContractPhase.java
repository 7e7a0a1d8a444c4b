package dev.weft.plugin.compiler.floats;

import dev.weft.lowering.target.Target;
import dev.weft.plugin.compiler.lift.RelaxedNode;
import java.util.Optional;
import jdk.graal.compiler.nodes.GraphState;
import jdk.graal.compiler.nodes.StructuredGraph;
import jdk.graal.compiler.phases.BasePhase;
import jdk.graal.compiler.phases.common.CanonicalizerPhase;
import jdk.graal.compiler.phases.tiers.HighTierContext;

/** Fuses the scalar multiply-adds that may be, and hands the rest of the relaxed arithmetic back to Graal. */
public final class ContractPhase extends BasePhase<HighTierContext> {
    private final Target target;

    public ContractPhase(Target target) {
        this.target = target;
    }

    @Override
    public Optional<NotApplicable> notApplicableTo(GraphState state) {
        return NotApplicable.unlessRunBefore(this, GraphState.StageFlag.HIGH_TIER_LOWERING, state);
    }

    @Override
    protected void run(StructuredGraph graph, HighTierContext context) {
        if (graph.getNodes().filter(RelaxedNode.class).isNotEmpty()) {
            new Contraction(graph, target).apply(context.getMetaAccess());
            CanonicalizerPhase.create().apply(graph, context);
        }
    }
}
