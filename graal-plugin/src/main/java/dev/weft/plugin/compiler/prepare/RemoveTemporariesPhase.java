package dev.weft.plugin.compiler.prepare;

import dev.weft.plugin.compiler.lift.Region;
import java.util.List;
import java.util.Optional;
import jdk.graal.compiler.nodes.GraphState;
import jdk.graal.compiler.nodes.StructuredGraph;
import jdk.graal.compiler.nodes.cfg.ControlFlowGraph;
import jdk.graal.compiler.nodes.cfg.HIRBlock;
import jdk.graal.compiler.nodes.extended.BoxNode;
import jdk.graal.compiler.nodes.java.AbstractNewObjectNode;
import jdk.graal.compiler.phases.BasePhase;
import jdk.graal.compiler.phases.common.CanonicalizerPhase;
import jdk.graal.compiler.phases.tiers.HighTierContext;
import jdk.graal.compiler.virtual.phases.ea.PartialEscapePhase;

/**
 * Runs escape analysis early where a loop allocates, since Graal's own comes only after it has reshaped the loops.
 *
 * <pre>
 * out[i] = new Complex(re[i], im[i]).norm();    =>    out[i] = re[i] * re[i] + im[i] * im[i];
 * </pre>
 */
public final class RemoveTemporariesPhase extends BasePhase<HighTierContext> {
    @Override
    public Optional<NotApplicable> notApplicableTo(GraphState state) {
        return NotApplicable.unlessRunBefore(this, GraphState.StageFlag.FINAL_PARTIAL_ESCAPE, state);
    }

    @Override
    protected void run(StructuredGraph graph, HighTierContext context) {
        List<AbstractNewObjectNode> allocations =
                graph.getNodes().filter(AbstractNewObjectNode.class).snapshot();
        // Graal has yet to find the boxes whose identity matters.
        if (allocations.isEmpty() || graph.getNodes().filter(BoxNode.class).isNotEmpty()) {
            return;
        }
        ControlFlowGraph cfg = Region.controlFlow(graph);
        if (allocations.stream().map(cfg::blockFor).anyMatch(RemoveTemporariesPhase::isHotInLoop)) {
            new EscapeAnalysisPhase(
                            new PartialEscapePhase(true, false, CanonicalizerPhase.create(), null, graph.getOptions()))
                    .apply(graph, context);
        }
    }

    private static boolean isHotInLoop(HIRBlock block) {
        return block.getLoop() != null
                && block.getRelativeFrequency() > block.getLoop().getHeader().getRelativeFrequency() / 10;
    }
}
