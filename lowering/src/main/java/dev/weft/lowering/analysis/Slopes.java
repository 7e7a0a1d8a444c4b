package dev.weft.lowering.analysis;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** How an index grows with a counter, where that may be known only at run time, as with the length of a row. */
public final class Slopes {
    private Slopes() {}

    /** The invariant that each step of an ITERATION or a ROUND adds to an I32, if there is one. */
    public static Optional<Node> of(Node index, Node counter) {
        Node zero = index.graph().int32(0);
        Map<Node, Node> slopes = new HashMap<>(Map.of(counter, zero.constant(1)));
        for (Node node : Nodes.reachable(List.of(index), node -> !node.isInvariant())) {
            if (node.args().stream().anyMatch(slopes::containsKey)) {
                Node slope = node.type() == Type.I32 ? slope(node, arg -> slopes.getOrDefault(arg, zero)) : null;
                if (slope == null) {
                    return Optional.empty();
                }
                slopes.put(node, slope);
            }
        }
        return Optional.of(Linear.of(slopes.getOrDefault(index, zero)).toNode());
    }

    /** Whether a node has a counter among its inputs. */
    public static boolean moves(Node node, Node counter) {
        return Nodes.dependsOn(node, counter::equals);
    }

    private static @Nullable Node slope(Node node, UnaryOperator<Node> slopeOf) {
        Node x = node.arg(0);
        Node y = node.args().getLast();
        return switch (node.op()) {
            case ADD, SUB -> slopeOf.apply(x).apply(node.op(), slopeOf.apply(y));
            case NEG, NOT -> slopeOf.apply(x).apply(Op.NEG);
            case MUL, SHL -> {
                if (y.isInvariant()) {
                    yield slopeOf.apply(x).apply(node.op(), y);
                }
                yield node.is(Op.MUL) && x.isInvariant() ? slopeOf.apply(y).apply(Op.MUL, x) : null;
            }
            default -> null;
        };
    }
}
