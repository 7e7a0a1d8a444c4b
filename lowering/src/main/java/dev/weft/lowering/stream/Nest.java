package dev.weft.lowering.stream;

import dev.weft.lowering.ir.InnerLoop;
import dev.weft.lowering.ir.Node;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The scalar code inside a kernel. Its nodes read memory with LOADs, as do the starts of indexed streams.
 *
 * @param loops in the order of their paths
 * @param checks a step tests each at the top of the loop that it depends on, in this order, and stops if one fails
 */
public record Nest(List<Inner> loops, List<Check> checks) {
    public static final Nest NONE = new Nest(List.of(), List.of());

    /** The longest step for which a check of its two ends will do. */
    static final int MOST_ITERATIONS = 1 << 8;

    /** An inner loop. Its count is the same in all the iterations of a step. */
    public record Inner(Node round, Node count) {
        public InnerLoop loop() {
            return InnerLoop.of(round);
        }
    }

    /** A condition, and the iterations of a step in which it must be tested. */
    public record Check(Node condition, Lanes lanes) {
        public enum Lanes {
            FIRST,
            ENDS,
            ALL
        }

        public List<Integer> iterations(int step) {
            return IntStream.range(0, step)
                    .filter(i -> i == 0 || lanes == Lanes.ALL || (lanes == Lanes.ENDS && i == step - 1))
                    .boxed()
                    .toList();
        }
    }

    public Inner inner(InnerLoop loop) {
        return loops.stream()
                .filter(inner -> inner.loop().equals(loop))
                .findFirst()
                .orElseThrow();
    }
}
