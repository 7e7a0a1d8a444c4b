package dev.weft.plugin.compiler.prepare;

import dev.weft.plugin.agent.hotspot.Debuggers;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import jdk.graal.compiler.nodes.GraphState;
import jdk.graal.compiler.nodes.StructuredGraph;
import jdk.graal.compiler.nodes.extended.OpaqueValueNode;
import jdk.graal.compiler.nodes.extended.UnsafeAccessNode;
import jdk.graal.compiler.phases.BasePhase;
import jdk.graal.compiler.phases.common.CanonicalizerPhase;
import jdk.graal.compiler.phases.tiers.HighTierContext;

/**
 * Graal's escape analysis, kept from the objects that it must not remove: any that a debugger may look at, and those
 * that are accessed by offset, as a memory segment's array is. Graal takes a read of one byte of those for a read of the
 * whole element.
 */
public final class EscapeAnalysisPhase extends BasePhase<HighTierContext> {
    private final BasePhase<? super HighTierContext> analysis;

    public EscapeAnalysisPhase(BasePhase<? super HighTierContext> analysis) {
        this.analysis = analysis;
    }

    @Override
    public Optional<NotApplicable> notApplicableTo(GraphState state) {
        return analysis.notApplicableTo(state);
    }

    @Override
    public boolean checkContract() {
        return false;
    }

    @Override
    protected void run(StructuredGraph graph, HighTierContext context) {
        if (Debuggers.mayReadVariables()) {
            return;
        }
        List<OpaqueValueNode> hidden = hideOffsets(graph);
        analysis.apply(graph, context);
        if (!hidden.isEmpty()) {
            hidden.stream()
                    .filter(OpaqueValueNode::isAlive)
                    .forEach(offset -> offset.replaceAtUsagesAndDelete(offset.getValue()));
            CanonicalizerPhase.create().apply(graph, context);
        }
    }

    /** An object that is accessed at an unknown offset has to exist. */
    private static List<OpaqueValueNode> hideOffsets(StructuredGraph graph) {
        List<OpaqueValueNode> hidden = new ArrayList<>();
        for (UnsafeAccessNode access :
                graph.getNodes().filter(UnsafeAccessNode.class).snapshot()) {
            if (access.accessKind().isPrimitive()) {
                OpaqueValueNode offset = graph.addWithoutUnique(new OpaqueValueNode(access.offset()));
                // The offset comes before a stored value, which may be the same node.
                access.replaceFirstInput(access.offset(), offset);
                hidden.add(offset);
            }
        }
        return hidden;
    }
}
