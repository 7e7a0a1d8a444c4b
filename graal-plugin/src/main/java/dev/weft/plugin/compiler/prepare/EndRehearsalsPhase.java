package dev.weft.plugin.compiler.prepare;

import dev.weft.plugin.compiler.lift.RehearsalNode;
import java.util.List;
import java.util.Optional;
import jdk.graal.compiler.nodes.GraphState;
import jdk.graal.compiler.nodes.LogicConstantNode;
import jdk.graal.compiler.nodes.StructuredGraph;
import jdk.graal.compiler.phases.BasePhase;
import jdk.graal.compiler.phases.common.CanonicalizerPhase;
import jdk.graal.compiler.phases.tiers.HighTierContext;

/** Removes the code that was inlined only to be lifted, which leaves the calls. */
public final class EndRehearsalsPhase extends BasePhase<HighTierContext> {
    @Override
    public Optional<NotApplicable> notApplicableTo(GraphState state) {
        return NotApplicable.unlessRunBefore(this, GraphState.StageFlag.HIGH_TIER_LOWERING, state);
    }

    @Override
    protected void run(StructuredGraph graph, HighTierContext context) {
        List<RehearsalNode> rehearsals =
                graph.getNodes().filter(RehearsalNode.class).snapshot();
        if (!rehearsals.isEmpty()) {
            rehearsals.forEach(node -> node.replaceAtUsagesAndDelete(LogicConstantNode.contradiction(graph)));
            CanonicalizerPhase.create().apply(graph, context);
        }
    }
}
