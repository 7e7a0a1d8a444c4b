package dev.weft.lowering.analysis;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The lane size, in bytes, in which a value's data arrives from memory. Computing in anything narrower takes a packing
 * step first.
 */
public final class Widths {
    private final Map<Node, Integer> known = new HashMap<>();

    public int of(Node root) {
        if (!known.containsKey(root)) {
            for (Node node : Nodes.reachable(List.of(root), n -> !n.isInvariant() && !known.containsKey(n))) {
                known.put(node, compute(node));
            }
        }
        return known.getOrDefault(root, 1);
    }

    private int compute(Node node) {
        int size = node.type().bytes();
        if (node.args().isEmpty() || node.type().isFloat() || node.is(Op.CONVERT)) {
            return size;
        }
        if (node.is(Op.CONCAT)) {
            return 1;
        }
        int widest = node.args().stream().mapToInt(this::of).max().orElseThrow();
        return node.type() == Type.BOOL ? widest : Math.min(size, widest);
    }
}
