package dev.weft.lowering.straight;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.stream.Body;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Turns a long integer sum, OR, XOR, minimum or maximum into a balanced tree, each level of which can fill vectors. Each
 * level adds the second half of the terms to the first, which takes no shuffle until one register is left.
 *
 * <pre>
 * return ((a[0] + a[1]) + a[2]) + a[3]    =>    return (a[0] + a[2]) + (a[1] + a[3])
 * </pre>
 */
public final class Trees {
    private static final int FEWEST_TERMS = 3;

    private Trees() {}

    public static Body run(Body body) {
        return body.runsOnce() ? balance(body) : body;
    }

    /** Whether the operands of a chain of such nodes can be combined in any order. */
    public static boolean isAssociative(Node node) {
        return node.type().isInteger()
                && node.type() != Type.I128
                && switch (node.op()) {
                    case ADD, AND, OR, XOR, MIN, MAX, UMIN, UMAX -> true;
                    default -> false;
                };
    }

    private static Body balance(Body body) {
        Chains chains = new Chains(body);
        Positions positions = new Positions();
        Map<Node, Node> rebuilt = new HashMap<>();
        UnaryOperator<Node> latest = node -> rebuilt.getOrDefault(node, node);
        for (Node node : chains.nodes()) {
            List<Node> terms = chains.terms(node).stream().sorted(positions).toList();
            rebuilt.put(
                    node,
                    terms.size() >= FEWEST_TERMS
                            ? tree(node.op(), terms.stream().map(latest).toList())
                            : node.withArgs(node.args().stream().map(latest).toList()));
        }
        return body.map(latest);
    }

    static Node tree(Op op, List<Node> terms) {
        List<Node> level = terms.stream().filter(term -> !term.isInvariant()).toList();
        while (level.size() > 1) {
            int size = Integer.highestOneBit(level.size() - 1);
            List<Node> next = new ArrayList<>();
            for (int i = 0; i < size; i++) {
                next.add(i + size < level.size() ? level.get(i).apply(op, level.get(i + size)) : level.get(i));
            }
            level = next;
        }
        Optional<Node> invariant = terms.stream().filter(Node::isInvariant).reduce((a, b) -> a.apply(op, b));
        return Stream.concat(level.stream(), invariant.stream())
                .reduce((a, b) -> a.apply(op, b))
                .orElseThrow();
    }
}
