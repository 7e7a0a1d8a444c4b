package dev.weft.plugin.compiler.splice;

import java.util.Optional;
import jdk.graal.compiler.nodes.GraphState;
import jdk.graal.compiler.nodes.StructuredGraph;
import jdk.graal.compiler.phases.BasePhase;
import jdk.graal.compiler.phases.tiers.LowTierContext;

/** Expands kernel nodes once nothing is left to run that would add safepoints to loops or reshape them. */
public final class ExpandKernelsPhase extends BasePhase<LowTierContext> {
    @Override
    public Optional<NotApplicable> notApplicableTo(GraphState state) {
        return NotApplicable.unlessRunAfter(this, GraphState.StageFlag.FINAL_CANONICALIZATION, state);
    }

    @Override
    protected void run(StructuredGraph graph, LowTierContext context) {
        graph.getNodes(KernelNode.TYPE).snapshot().forEach(kernel -> KernelExpansion.expand(kernel, context));
    }
}
