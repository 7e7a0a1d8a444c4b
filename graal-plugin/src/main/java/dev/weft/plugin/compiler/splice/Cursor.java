package dev.weft.plugin.compiler.splice;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import jdk.graal.compiler.core.common.type.Stamp;
import jdk.graal.compiler.nodes.AbstractMergeNode;
import jdk.graal.compiler.nodes.BeginNode;
import jdk.graal.compiler.nodes.EndNode;
import jdk.graal.compiler.nodes.FixedNode;
import jdk.graal.compiler.nodes.FixedWithNextNode;
import jdk.graal.compiler.nodes.FrameState;
import jdk.graal.compiler.nodes.IfNode;
import jdk.graal.compiler.nodes.LogicNegationNode;
import jdk.graal.compiler.nodes.LogicNode;
import jdk.graal.compiler.nodes.LoopBeginNode;
import jdk.graal.compiler.nodes.LoopEndNode;
import jdk.graal.compiler.nodes.MergeNode;
import jdk.graal.compiler.nodes.NodeView;
import jdk.graal.compiler.nodes.ProfileData.BranchProbabilityData;
import jdk.graal.compiler.nodes.StructuredGraph;
import jdk.graal.compiler.nodes.ValueNode;
import jdk.graal.compiler.nodes.ValuePhiNode;
import org.jspecify.annotations.Nullable;

/** The open end of some control flow that is being built. */
public final class Cursor {
    /** A path that has ended, and the values that it brings to a merge. */
    public record Edge(EndNode end, List<ValueNode> values) {}

    private final StructuredGraph graph;
    private FixedWithNextNode last;

    /** Continues after a node that has no successor. */
    public Cursor(FixedWithNextNode last) {
        this.graph = last.graph();
        this.last = last;
    }

    /** Detaches a node from its predecessor, and continues after that. */
    public static Cursor before(FixedNode node) {
        FixedWithNextNode predecessor = (FixedWithNextNode) node.predecessor();
        predecessor.setNext(null);
        return new Cursor(predecessor);
    }

    public StructuredGraph graph() {
        return graph;
    }

    public <T extends FixedWithNextNode> T append(T node) {
        finish(node);
        last = node;
        return node;
    }

    /** Ends this path with a node, which may be in the graph already. */
    public void finish(FixedNode node) {
        last.setNext(node.isAlive() ? node : graph.addWithoutUniqueWithInputs(node));
    }

    /** Adds any value to the graph, and to this path if it is fixed. */
    public <T extends ValueNode> T add(T value) {
        if (value instanceof FixedWithNextNode fixed && !fixed.isAlive()) {
            append(fixed);
            return value;
        }
        return graph.addOrUniqueWithInputs(value);
    }

    /** Continues where a condition holds, and gives the path on which it does not. */
    public Cursor require(LogicNode condition, double probability) {
        BeginNode holds = graph.add(new BeginNode());
        BeginNode fails = graph.add(new BeginNode());
        finish(
                condition instanceof LogicNegationNode negation
                        ? new IfNode(negation.getValue(), fails, holds, BranchProbabilityData.injected(1 - probability))
                        : new IfNode(condition, holds, fails, BranchProbabilityData.injected(probability)));
        last = holds;
        return new Cursor(fails);
    }

    public Edge end(List<ValueNode> values) {
        EndNode end = new EndNode();
        finish(end);
        return new Edge(end, values);
    }

    /**
     * Continues where some paths meet, and gives their merged values.
     *
     * @param state gives the frame state for the merged values, or null once frame states are assigned
     */
    public List<ValueNode> merge(List<Edge> edges, Function<List<ValueNode>, @Nullable FrameState> state) {
        Edge first = edges.getFirst();
        if (edges.size() == 1) {
            last = before(first.end()).last;
            first.end().safeDelete();
            return first.values();
        }
        MergeNode merge = graph.add(new MergeNode());
        edges.forEach(edge -> merge.addForwardEnd(edge.end()));
        List<ValueNode> merged = new ArrayList<>();
        for (int i = 0; i < first.values().size(); i++) {
            int index = i;
            List<ValueNode> inputs =
                    edges.stream().map(edge -> edge.values().get(index)).toList();
            merged.add(inputs.stream().distinct().count() == 1 ? inputs.getFirst() : phi(merge, inputs));
        }
        merge.setStateAfter(state.apply(merged));
        last = merge;
        return merged;
    }

    public LoopBeginNode beginLoop() {
        LoopBeginNode loop = graph.add(new LoopBeginNode());
        loop.addForwardEnd(end(List.of()).end());
        last = loop;
        return loop;
    }

    /** Ends this path by going round a loop, with new values for its phis. */
    public void repeat(LoopBeginNode loop, List<ValuePhiNode> phis, List<ValueNode> values) {
        finish(new LoopEndNode(loop));
        for (int i = 0; i < phis.size(); i++) {
            phis.get(i).addInput(values.get(i));
        }
    }

    static ValuePhiNode phi(AbstractMergeNode merge, List<ValueNode> inputs) {
        Stamp stamp = inputs.getFirst().stamp(NodeView.DEFAULT).unrestricted();
        return merge.graph().addWithoutUnique(new ValuePhiNode(stamp, merge, inputs.toArray(ValueNode[]::new)));
    }
}
