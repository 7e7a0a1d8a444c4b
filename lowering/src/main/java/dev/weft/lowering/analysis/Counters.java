package dev.weft.lowering.analysis;

import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Questions about the nodes that compute positions. */
public final class Counters {
    private Counters() {}

    /** The positions of a loop's stores and loads. */
    public static List<Node> positions(Loop loop) {
        List<Node> positions = new ArrayList<>();
        loop.stores().forEach(store -> positions.add(store.position()));
        for (Node node : Nodes.reachable(loop.roots())) {
            if (node.is(Op.LOAD)) {
                positions.add(node.arg(1));
            }
        }
        return positions;
    }

    /** The nodes under some roots that vary, but not with data from memory. */
    public static Set<Node> among(Collection<Node> roots) {
        Set<Node> counting = new LinkedHashSet<>();
        for (Node node : Nodes.reachable(roots, node -> !node.isInvariant())) {
            boolean reads = node.is(Op.LOAD) || node.is(Op.ENTRY);
            if (!reads && node.args().stream().allMatch(arg -> arg.isInvariant() || counting.contains(arg))) {
                counting.add(node);
            }
        }
        return counting;
    }

    /** What a node divides a non-negative integer by, to keep the quotient or the remainder; or else at most zero. */
    public static long divisorOf(Node node) {
        if (!node.type().isInteger() || node.args().size() != 2 || !node.arg(1).isConstant()) {
            return 0;
        }
        long constant = node.arg(1).immediate();
        return switch (node.op()) {
            case DIV, UDIV, REM -> constant;
            case SHR, USHR -> 1L << constant;
            case AND -> Range.upTo(constant) + 1;
            default -> 0;
        };
    }

    /** Whether a node with a divisor keeps the remainder, or some of its bits. */
    public static boolean isRemainder(Node node) {
        return node.is(Op.REM) || node.is(Op.AND);
    }
}
