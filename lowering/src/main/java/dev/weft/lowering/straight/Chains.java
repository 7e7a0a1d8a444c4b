package dev.weft.lowering.straight;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.stream.Body;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A body's chains of one associative operation, whose partial results nothing else uses. */
final class Chains {
    private final List<Node> nodes;
    private final Set<Node> inner = new HashSet<>();

    Chains(Body body) {
        nodes = Nodes.reachable(body.roots(), node -> !node.isInvariant());
        Map<Node, Integer> uses = new HashMap<>();
        body.roots().forEach(root -> uses.merge(root, 1, Integer::sum));
        nodes.forEach(node -> node.args().forEach(arg -> uses.merge(arg, 1, Integer::sum)));
        nodes.stream().filter(Trees::isAssociative).forEach(node -> node.args().stream()
                .filter(arg -> arg.is(node.op()) && !arg.isInvariant() && uses.getOrDefault(arg, 0) == 1)
                .forEach(inner::add));
    }

    /** All that vary, with arguments before their users. */
    List<Node> nodes() {
        return nodes;
    }

    /** Of the chain that ends in a node, or nothing if none does. */
    List<Node> terms(Node end) {
        List<Node> terms = new ArrayList<>();
        Deque<Node> work = new ArrayDeque<>(Trees.isAssociative(end) && !inner.contains(end) ? end.args() : List.of());
        while (!work.isEmpty()) {
            Node node = work.pop();
            if (inner.contains(node)) {
                work.addAll(node.args());
            } else {
                terms.add(node);
            }
        }
        return terms;
    }
}
