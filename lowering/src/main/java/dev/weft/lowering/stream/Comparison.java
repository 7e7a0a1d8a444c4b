package dev.weft.lowering.stream;

import dev.weft.lowering.analysis.Linear;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A comparison of two affine integers.
 *
 * @param op EQ, LT or ULT
 * @param holds false if the comparison is negated
 */
record Comparison(Op op, boolean holds, Linear left, Linear right) {
    /**
     * Room for {@code distance / speed} iterations after the first.
     *
     * @param distance unsigned
     * @param isProper whether the distance is known not to be the greatest unsigned number
     */
    record Room(Linear distance, long speed, boolean isProper) {}

    static Optional<Comparison> of(Node condition) {
        Node test = condition.is(Op.NOT) ? condition.arg(0) : condition;
        if (!test.op().isComparison()
                || (test.arg(0).type() != Type.I32 && test.arg(0).type() != Type.I64)) {
            return Optional.empty();
        }
        Comparison comparison =
                new Comparison(test.op(), test.equals(condition), Linear.of(test.arg(0)), Linear.of(test.arg(1)));
        boolean affine = comparison.left.isAffine() && comparison.right.isAffine();
        return affine ? Optional.of(comparison) : Optional.empty();
    }

    Node atStart() {
        Node test = left.start().toNode().apply(op, right.start().toNode());
        return holds ? test : test.apply(Op.NOT);
    }

    /** Given that it holds in the first iteration, it goes on holding within all of these. */
    List<Room> rooms() {
        if (op == Op.EQ) {
            Linear gap = left.minus(right);
            Linear distance = gap.start().times(holds ? 0 : -Long.signum(gap.slope()));
            return gap.slope() == 0
                    ? List.of()
                    : List.of(new Room(distance.plus(holds ? 0 : -1), Math.abs(gap.slope()), true));
        }
        Linear lower = holds ? left : right;
        Linear upper = holds ? right : left;
        long bottom = op == Op.LT ? lower.type().minValue() : 0;
        List<Room> rooms = new ArrayList<>();
        if (lower.slope() > upper.slope()) {
            rooms.add(new Room(upper.minus(lower).start().plus(holds ? -1 : 0), lower.slope() - upper.slope(), holds));
        }
        if (lower.slope() < 0) {
            rooms.add(new Room(lower.start().plus(-bottom), -lower.slope(), holds));
        }
        if (upper.slope() > 0) {
            rooms.add(new Room(upper.start().times(-1).plus(bottom - 1), upper.slope(), holds));
        }
        return rooms;
    }

    /** Whether the slopes are small enough for their differences to be exact. */
    boolean isSlow() {
        return Math.abs((double) left.slope()) < 1 << 30 && Math.abs((double) right.slope()) < 1 << 30;
    }
}
