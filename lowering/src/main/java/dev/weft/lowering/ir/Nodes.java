package dev.weft.lowering.ir;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Walks and rewrites of node DAGs. None recurses, since an unrolled cipher is thousands of nodes deep. */
public final class Nodes {
    private Nodes() {}

    /** Everything that the roots depend on, themselves included, with arguments before their users. */
    public static List<Node> reachable(Collection<Node> roots) {
        return reachable(roots, node -> true);
    }

    /** The same, but only through the nodes that pass a test. */
    public static List<Node> reachable(Collection<Node> roots, Predicate<Node> wanted) {
        Set<Node> seen = new HashSet<>();
        Deque<Node> work = new ArrayDeque<>(roots);
        while (!work.isEmpty()) {
            Node node = work.pop();
            if (wanted.test(node) && seen.add(node)) {
                work.addAll(node.args());
            }
        }
        List<Node> ordered = new ArrayList<>(seen);
        ordered.sort(Comparator.comparingInt(Node::id));
        return ordered;
    }

    public static boolean dependsOn(Node root, Predicate<Node> test) {
        return reachable(List.of(root)).stream().anyMatch(test);
    }

    /** A function that rebuilds a DAG from its leaves up, and offers each rebuilt node to {@code rule} once. */
    public static UnaryOperator<Node> rewriter(UnaryOperator<Node> rule) {
        return rewriter(Map.of(), rule);
    }

    /** A function that rebuilds a DAG with some of its nodes replaced. */
    public static UnaryOperator<Node> replacer(Map<Node, Node> replacements) {
        return rewriter(replacements, node -> node);
    }

    private static UnaryOperator<Node> rewriter(Map<Node, Node> known, UnaryOperator<Node> rule) {
        Map<Node, Node> done = new HashMap<>(known);
        return root -> {
            for (Node node : reachable(List.of(root), n -> !done.containsKey(n))) {
                List<Node> args = node.args().stream()
                        .map(arg -> Objects.requireNonNull(done.get(arg)))
                        .toList();
                done.put(node, rule.apply(node.withArgs(args)));
            }
            return Objects.requireNonNull(done.get(root));
        };
    }
}
