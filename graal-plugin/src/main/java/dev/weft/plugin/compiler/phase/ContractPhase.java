package dev.weft.plugin.compiler.phase;

import dev.weft.plugin.compiler.lift.RelaxedNode;
import java.util.Optional;
import jdk.graal.compiler.nodes.GraphState;
import jdk.graal.compiler.nodes.StructuredGraph;
import jdk.graal.compiler.phases.BasePhase;
import jdk.graal.compiler.phases.common.CanonicalizerPhase;
import jdk.graal.compiler.phases.tiers.HighTierContext;

/** Fuses the scalar multiply-adds that may be, and hands the rest of the relaxed arithmetic back to Graal. */
final class ContractPhase extends BasePhase<HighTierContext> {
    private final Compilation compilation;

    ContractPhase(Compilation compilation) {
        this.compilation = compilation;
    }

    @Override
    public Optional<NotApplicable> notApplicableTo(GraphState state) {
        return NotApplicable.unlessRunBefore(this, GraphState.StageFlag.HIGH_TIER_LOWERING, state);
    }

    @Override
    protected void run(StructuredGraph graph, HighTierContext context) {
        if (graph.getNodes().filter(RelaxedNode.class).isNotEmpty()) {
            new Contraction(graph, compilation.target()).apply(context.getMetaAccess());
            CanonicalizerPhase.create().apply(graph, context);
        }
    }
}
