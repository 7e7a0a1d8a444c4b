package dev.weft.lowering.ir;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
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
        // Counted down from the latest root, so that the set is no larger than the part of the graph that is walked.
        int top = highestId(roots);
        BitSet seen = new BitSet();
        List<Node> found = new ArrayList<>();
        Consumer<Node> visit = node -> {
            if (!seen.get(top - node.id()) && wanted.test(node)) {
                seen.set(top - node.id());
                found.add(node);
            }
        };
        roots.forEach(visit);
        for (int i = 0; i < found.size(); i++) {
            found.get(i).args().forEach(visit);
        }
        for (int i = found.size() - 1, below = -1; i >= 0; i--) {
            below = seen.nextSetBit(below + 1);
            found.set(i, found.get(i).graph().node(top - below));
        }
        return found;
    }

    private static int highestId(Collection<Node> nodes) {
        int highest = 0;
        for (Node node : nodes) {
            highest = Math.max(highest, node.id());
        }
        return highest;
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
            // The entries of a table are thousands of roots, with next to nothing behind each.
            boolean isNext = done.keySet().containsAll(root.args()) && !done.containsKey(root);
            for (Node node : isNext ? List.of(root) : reachable(List.of(root), n -> !done.containsKey(n))) {
                List<Node> args = new ArrayList<>(node.args());
                args.replaceAll(arg -> Objects.requireNonNull(done.get(arg)));
                done.put(node, rule.apply(node.withArgs(args)));
            }
            return Objects.requireNonNull(done.get(root));
        };
    }
}
