package dev.weft.lowering.ir;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;

/** One walk from some nodes to their arguments. Passes spend much of their time here, in C1's code, so it uses no stream. */
final class Walk {
    private final Predicate<Node> wanted;
    private final List<Node> found = new ArrayList<>();

    /** The highest id. The bits count down from it, so that they cover no more of the graph than is walked. */
    private final int top;

    private long[] seen = new long[4];

    /** @param enough how many nodes it takes for the walk to stop early */
    Walk(Collection<Node> roots, Predicate<Node> wanted, int enough) {
        this.wanted = wanted;
        int highest = 0;
        for (Node root : roots) {
            highest = Math.max(highest, root.id());
        }
        top = highest;
        for (Node root : roots) {
            visit(root);
        }
        for (int i = 0; i < found.size() && found.size() < enough; i++) {
            for (Node arg : found.get(i).argArray()) {
                visit(arg);
            }
        }
    }

    static boolean finds(Node root, Predicate<Node> test) {
        boolean[] isFound = {false};
        Predicate<Node> goesOn = node -> {
            isFound[0] = isFound[0] || test.test(node);
            return !isFound[0];
        };
        Walk unused = new Walk(List.of(root), goesOn, Integer.MAX_VALUE);
        return isFound[0];
    }

    private void visit(Node node) {
        int bit = top - node.id();
        int word = bit >> 6;
        if ((word >= seen.length || (seen[word] >>> bit & 1) == 0) && wanted.test(node)) {
            if (word >= seen.length) {
                seen = Arrays.copyOf(seen, Math.min(2 * word, top >> 6) + 1);
            }
            seen[word] |= 1L << bit;
            found.add(node);
        }
    }

    int count() {
        return found.size();
    }

    /** By id, and so with arguments before their users. */
    List<Node> inOrder() {
        int left = found.size();
        for (int word = 0; left > 0; word++) {
            for (long bits = seen[word]; bits != 0; bits &= bits - 1) {
                left--;
                found.set(
                        left, found.get(left).graph().node(top - word * Long.SIZE - Long.numberOfTrailingZeros(bits)));
            }
        }
        return found;
    }
}
