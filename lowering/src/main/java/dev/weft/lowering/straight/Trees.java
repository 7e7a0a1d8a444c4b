package dev.weft.lowering.straight;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.stream.Body;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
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

    private final Map<Node, Integer> uses = new HashMap<>();
    private final Set<Node> inner = new HashSet<>();
    private final Positions positions = new Positions();

    private Trees() {}

    public static Body run(Body body) {
        return body.runsOnce() ? new Trees().balance(body) : body;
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

    private Body balance(Body body) {
        List<Node> nodes = Nodes.reachable(body.roots(), node -> !node.isInvariant());
        body.roots().forEach(root -> uses.merge(root, 1, Integer::sum));
        nodes.forEach(node -> node.args().forEach(arg -> uses.merge(arg, 1, Integer::sum)));
        nodes.stream().filter(Trees::isAssociative).forEach(node -> node.args().stream()
                .filter(arg -> arg.is(node.op()) && !arg.isInvariant() && uses.getOrDefault(arg, 0) == 1)
                .forEach(inner::add));

        Map<Node, Node> rebuilt = new HashMap<>();
        UnaryOperator<Node> latest = node -> rebuilt.getOrDefault(node, node);
        for (Node node : nodes) {
            List<Node> terms = isAssociative(node) && !inner.contains(node) ? terms(node) : List.of();
            rebuilt.put(
                    node,
                    terms.size() >= FEWEST_TERMS
                            ? tree(node.op(), terms.stream().map(latest).toList())
                            : node.withArgs(node.args().stream().map(latest).toList()));
        }
        return body.map(latest);
    }

    private List<Node> terms(Node root) {
        List<Node> terms = new ArrayList<>();
        for (Deque<Node> work = new ArrayDeque<>(root.args()); !work.isEmpty(); ) {
            Node node = work.pop();
            if (inner.contains(node)) {
                work.addAll(node.args());
            } else {
                terms.add(node);
            }
        }
        terms.sort(positions);
        return terms;
    }

    private static Node tree(Op op, List<Node> terms) {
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
