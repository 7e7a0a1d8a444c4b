package dev.weft.plugin.phase;

import dev.weft.plugin.lift.RelaxedNode;
import java.util.Optional;
import jdk.graal.compiler.nodes.GraphState;
import jdk.graal.compiler.nodes.StructuredGraph;
import jdk.graal.compiler.phases.BasePhase;
import jdk.graal.compiler.phases.tiers.HighTierContext;

/** Turns the relaxed arithmetic that is left in scalar code back into Graal's own. */
final class ContractPhase extends BasePhase<HighTierContext> {
    @Override
    public Optional<NotApplicable> notApplicableTo(GraphState state) {
        return NotApplicable.unlessRunBefore(this, GraphState.StageFlag.HIGH_TIER_LOWERING, state);
    }

    @Override
    protected void run(StructuredGraph graph, HighTierContext context) {
        for (RelaxedNode node : graph.getNodes().filter(RelaxedNode.class).snapshot()) {
            node.replaceAndDelete(graph.addOrUniqueWithInputs(node.strict()));
        }
    }
}
