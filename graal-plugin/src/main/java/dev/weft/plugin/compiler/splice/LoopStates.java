package dev.weft.plugin.compiler.splice;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jdk.graal.compiler.graph.Node;
import jdk.graal.compiler.graph.Position;
import jdk.graal.compiler.nodes.FrameState;
import jdk.graal.compiler.nodes.LoopBeginNode;
import jdk.graal.compiler.nodes.PhiNode;
import jdk.graal.compiler.nodes.ProxyNode;
import jdk.graal.compiler.nodes.StateSplit;
import jdk.graal.compiler.nodes.ValueNode;
import jdk.graal.compiler.nodes.ValuePhiNode;
import jdk.graal.compiler.nodes.VirtualState;
import jdk.graal.compiler.nodes.calc.FloatingNode;

/** Frame states that resume the interpreter at a loop's header or exit, with other values for its phis or proxies. */
public record LoopStates(StateSplit place, List<? extends ValueNode> phis) {
    public static LoopStates atHeader(LoopBeginNode loop, List<ValuePhiNode> phis) {
        return new LoopStates(loop, phis);
    }

    /** Before the first iteration. */
    public static FrameState onEntry(LoopBeginNode loop) {
        List<ValuePhiNode> phis = loop.valuePhis().snapshot();
        return atHeader(loop, phis)
                .with(phis.stream().map(phi -> phi.valueAt(loop.forwardEnd())).toList());
    }

    /** Any values beyond the phis' own are ignored. */
    public FrameState with(List<ValueNode> values) {
        Map<Node, Node> replacements = new HashMap<>();
        for (int i = 0; i < phis.size(); i++) {
            replacements.put(phis.get(i), values.get(i));
        }
        FrameState state = place.stateAfter().duplicateWithVirtualState();
        state.applyToNonVirtual(new VirtualState.NodePositionClosure<>() {
            @Override
            public void apply(Node from, Position position) {
                position.set(from, replace(position.get(from), replacements));
            }
        });
        return state;
    }

    /** Graal may have rewritten one phi as an expression of another. */
    private Node replace(Node value, Map<Node, Node> replacements) {
        Node known = replacements.get(value);
        if (known != null) {
            return known;
        }
        Node result = value;
        if (value instanceof FloatingNode && !(value instanceof PhiNode) && !(value instanceof ProxyNode)) {
            for (Position position : value.inputPositions()) {
                Node input = position.get(value);
                Node replaced = input == null ? null : replace(input, replacements);
                if (replaced != input) {
                    result = result == value ? value.copyWithInputs() : result;
                    position.set(result, replaced);
                }
            }
        }
        replacements.put(value, result);
        return result;
    }
}
