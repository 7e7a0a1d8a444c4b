package dev.weft.lowering.nest;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;

/** Limits on the rounds of inner loops, which keep a kernel's strip short enough for safepoints. */
public final class Work {
    /** Of one iteration, in its innermost loop. */
    public static final int MOST_ROUNDS = 1 << 17;

    /** A count that changes within a kernel must be taken at its worst, so that is less. */
    public static final int MOST_VARYING_ROUNDS = 1 << 11;

    private Work() {}

    /** The condition that a count is at least 1, and within the limit. */
    public static Node isModest(Node count) {
        return isAtMost(count, MOST_ROUNDS);
    }

    public static Node isAtMost(Node count, int limit) {
        return count.apply(Op.SUB, 1).apply(Op.ULT, limit);
    }

    /** An invariant I64 that a count does not exceed. */
    public static Node bound(Node count) {
        return count.isInvariant()
                ? count.to(Op.ZEXT, Type.I64)
                : count.graph().constant(Type.I64, MOST_VARYING_ROUNDS);
    }
}
