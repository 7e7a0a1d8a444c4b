package dev.weft.lowering.addressing;

import dev.weft.lowering.analysis.Logic;
import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import java.util.stream.LongStream;

/** How far a loop's own tests let an index into a table go, as in {@code c < 32 ? escapes[c] : c}. */
final class IndexLimits {
    static final long NONE = Long.MAX_VALUE;

    private IndexLimits() {}

    /** By the branches around the reads at a position, and by the guards that every iteration passes. */
    static long largest(Loop loop, Node index, Node position) {
        long aroundReads = loop.guards().stream()
                .filter(guard ->
                        guard.condition().is(Op.ULT) && guard.condition().arg(0).equals(position))
                .mapToLong(guard -> largestWhere(guard.mask(), index))
                .max()
                .orElse(NONE);
        LongStream everywhere = loop.guards().stream().mapToLong(guard -> largestWhere(guard.holds(), index));
        return everywhere.reduce(aroundReads, Math::min);
    }

    static long largestWhere(Node condition, Node index) {
        return Logic.conjuncts(condition).stream()
                .mapToLong(part -> limitOf(part, index))
                .reduce(NONE, Math::min);
    }

    /** If a condition is one comparison that holds from zero up to some index: that index. */
    static long limitOf(Node condition, Node index) {
        boolean isNegated = condition.is(Op.NOT);
        Node test = isNegated ? condition.arg(0) : condition;
        if (!test.is(Op.LT) && !test.is(Op.ULT)) {
            return NONE;
        }
        Node limit = test.arg(isNegated ? 0 : 1);
        return test.arg(isNegated ? 1 : 0).equals(index) && limit.isConstant() && limit.immediate() >= 0
                ? limit.immediate() - (isNegated ? 0 : 1)
                : NONE;
    }
}
