package dev.weft.plugin.compiler.splice;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jdk.graal.compiler.graph.Node;
import jdk.graal.compiler.graph.Position;
import jdk.graal.compiler.nodes.FrameState;
import jdk.graal.compiler.nodes.LoopBeginNode;
import jdk.graal.compiler.nodes.PhiNode;
import jdk.graal.compiler.nodes.ValueNode;
import jdk.graal.compiler.nodes.ValuePhiNode;
import jdk.graal.compiler.nodes.VirtualState;
import jdk.graal.compiler.nodes.calc.FloatingNode;

/** Frame states that resume the interpreter at a loop's header, with other values for the loop's phis. */
record HeaderStates(LoopBeginNode loop, List<ValuePhiNode> phis) {
    /** Any values beyond the phis' own are ignored. */
    FrameState with(List<ValueNode> values) {
        Map<Node, Node> replacements = new HashMap<>();
        for (int i = 0; i < phis.size(); i++) {
            replacements.put(phis.get(i), values.get(i));
        }
        FrameState state = loop.stateAfter().duplicateWithVirtualState();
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
        if (value instanceof FloatingNode && !(value instanceof PhiNode)) {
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
