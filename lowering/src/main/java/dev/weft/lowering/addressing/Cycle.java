package dev.weft.lowering.addressing;

import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A carried value that goes round a few constants by itself, such as a channel number or a bit position.
 *
 * <pre>
 * if (++channel == 3) channel = 0;        high = !high;        bit = (bit - 1) &amp; 7;
 * </pre>
 *
 * @param start the constant that it is likely to start from
 */
record Cycle(Loop.Carried carried, Node start, int period) {
    static List<Cycle> in(Loop loop, int longestPeriod) {
        return loop.carried().stream()
                .filter(Cycle::needsOnlyItself)
                .flatMap(carried -> follow(carried, likelyStart(carried, loop), longestPeriod).stream())
                .toList();
    }

    /** What must hold for the value to be {@code start} at the beginning of each period. */
    Node assumption() {
        return carried.initial().apply(Op.EQ, start);
    }

    private static boolean needsOnlyItself(Loop.Carried carried) {
        return carried.value().type().isInteger()
                && Nodes.reachable(List.of(carried.next())).stream()
                        .allMatch(node -> !node.args().isEmpty() || node.isConstant() || node.equals(carried.value()));
    }

    private static Node likelyStart(Loop.Carried carried, Loop loop) {
        Node first = loop.origin().onFirstEntry(carried.initial());
        return first.isConstant() ? first : first.constant(0);
    }

    private static Optional<Cycle> follow(Loop.Carried carried, Node start, int longestPeriod) {
        Node value = start;
        for (int period = 1; period <= longestPeriod; period++) {
            value = Nodes.replacer(Map.of(carried.value(), value)).apply(carried.next());
            if (value.equals(start)) {
                return period == 1 ? Optional.empty() : Optional.of(new Cycle(carried, start, period));
            }
        }
        return Optional.empty();
    }
}
