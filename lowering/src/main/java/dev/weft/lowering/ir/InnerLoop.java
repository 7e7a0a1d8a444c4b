package dev.weft.lowering.ir;

import java.util.List;

/**
 * Names a loop inside an iteration. It runs at least one round, the same number in every lane, and stores nothing.
 *
 * <pre>
 * for (k = 0, sum = 0; k &lt; n; k++) sum += a[i + k];    =&gt;    final(0, partial + a[i + round(n)], round(n))
 * </pre>
 *
 * @param path a bit for each loop around it, and a higher one for itself
 */
public record InnerLoop(int path) {
    /** How many inner loops an iteration may have. */
    public static final int MOST = Short.SIZE - 1;

    /** The loop of a ROUND, PARTIAL or FINAL. */
    public static InnerLoop of(Node node) {
        return new InnerLoop((int) node.immediate());
    }

    /** The mean number of rounds in the profile, which a ROUND remembers. */
    public static int likelyRounds(Node round) {
        return (int) (round.immediate() >> Integer.SIZE);
    }

    /** The variable whose last value a FINAL is. */
    public static Node partialOf(Node last) {
        return last.graph().leaf(Op.PARTIAL, last.type(), last.immediate());
    }

    /** The path of the loop around it, or 0. */
    public int enclosing() {
        return path - Integer.highestOneBit(path);
    }

    /** Whether a node may change from one round to the next. */
    public boolean holds(Node node) {
        return (node.loops() & Integer.highestOneBit(path)) != 0;
    }

    public Node round(Node count, int likelyRounds) {
        return count.graph().make(Op.ROUND, Type.I32, List.of(count), tagged(likelyRounds));
    }

    public Node partial(Graph graph, Type type, int number) {
        return graph.leaf(Op.PARTIAL, type, tagged(number));
    }

    private long tagged(int tag) {
        return (long) tag << Integer.SIZE | path;
    }
}
