package dev.weft.lowering.straight;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Orders the nodes of a body by the first byte of memory that each is computed from. */
public final class Positions implements Comparator<Node> {
    private final Map<Node, Long> first = new HashMap<>();

    @Override
    public int compare(Node a, Node b) {
        return Long.compare(of(a), of(b));
    }

    /** A MEMBER's immediate is its stream, and then its offset. */
    private long of(Node root) {
        for (Node node : Nodes.reachable(List.of(root), each -> !first.containsKey(each))) {
            long below = node.args().stream().mapToLong(this::of).min().orElse(Long.MAX_VALUE);
            first.put(node, node.is(Op.MEMBER) ? node.immediate() : below);
        }
        return Objects.requireNonNull(first.get(root));
    }
}
