package dev.weft.lowering.analysis;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;

/** {@code max(min(value, high), low)} with constant bounds, of which those that are missing are the type's own. */
public record Clamp(Node value, long low, long high) {
    /** Every integer is a clamp, if only of itself. */
    public static Clamp of(Node node) {
        if ((node.is(Op.MIN) || node.is(Op.MAX)) && node.arg(1).isConstant()) {
            Clamp inner = of(node.arg(0));
            long bound = node.arg(1).immediate();
            return node.is(Op.MIN)
                    ? new Clamp(inner.value, Math.min(inner.low, bound), Math.min(inner.high, bound))
                    : new Clamp(inner.value, Math.max(inner.low, bound), Math.max(inner.high, bound));
        }
        return new Clamp(node, node.type().minValue(), node.type().maxValue());
    }

    /** Whether this is the same as clamping the value to all that a narrower type holds. */
    public boolean saturates(Type lane, boolean signed, Range range) {
        long min = signed ? lane.minValue() : 0;
        long max = signed ? lane.maxValue() : lane.unsigned(-1);
        boolean below = low == min || (low <= range.min() && range.min() >= min);
        boolean above = high == max || (high >= range.max() && range.max() <= max);
        return below && above && !range.fits(lane, signed);
    }
}
