package dev.weft.lowering.ir;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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
        return new Walk(roots, wanted, Integer.MAX_VALUE).inOrder();
    }

    /** Whether that is more than so many nodes. It does not walk on to count the rest. */
    public static boolean reachesMoreThan(Node root, Predicate<Node> wanted, int limit) {
        return new Walk(List.of(root), wanted, limit + 1).count() > limit;
    }

    public static boolean dependsOn(Node root, Predicate<Node> test) {
        return Walk.finds(root, test);
    }

    /** A function that rebuilds a DAG from its leaves up, and offers each rebuilt node to {@code rule} once. */
    public static UnaryOperator<Node> rewriter(UnaryOperator<Node> rule) {
        return rewriter(Map.of(), rule);
    }

    /** A function that rebuilds a DAG with some of its nodes replaced. */
    public static UnaryOperator<Node> replacer(Map<Node, Node> replacements) {
        return rewriter(replacements, node -> node);
    }

    private static UnaryOperator<Node> rewriter(Map<Node, Node> given, UnaryOperator<Node> rule) {
        Map<Node, Node> done = new HashMap<>(given);
        Predicate<Node> isNew = node -> !done.containsKey(node);
        return root -> {
            Node known = done.get(root);
            if (known != null) {
                return known;
            }
            // Most roots need no walk, such as the thousands in a cipher's table checks.
            for (Node node : anyMatch(root.argArray(), isNew) ? reachable(List.of(root), isNew) : List.of(root)) {
                done.put(node, rule.apply(withNewArgs(node, done)));
            }
            return Objects.requireNonNull(done.get(root));
        };
    }

    private static boolean anyMatch(Node[] nodes, Predicate<Node> test) {
        for (Node node : nodes) {
            if (test.test(node)) {
                return true;
            }
        }
        return false;
    }

    private static Node withNewArgs(Node node, Map<Node, Node> done) {
        Node[] old = node.argArray();
        Node[] args = old;
        for (int i = 0; i < old.length; i++) {
            Node arg = Objects.requireNonNull(done.get(old[i]));
            if (!arg.equals(old[i])) {
                args = args == old ? old.clone() : args;
                args[i] = arg;
            }
        }
        return args == old ? node : node.withArgs(List.of(args));
    }
}
