package dev.weft.lowering.arithmetic;

import dev.weft.lowering.analysis.Ranges;
import dev.weft.lowering.analysis.Widths;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.lanes.Lanes;
import dev.weft.lowering.stream.Body;

/**
 * Keeps the scaled product of two 16-bit numbers in 16-bit lanes, by working out its high half on its own.
 *
 * <pre>
 * a * b >> 18            =>    mul_high(a, b) >> 2
 * (short) (a * b >> 15)  =>    mul_high(a, b) &lt;&lt; 1 | (a * b) >>> 15
 * </pre>
 */
public final class FixedPoint {
    private static final int BITS = Type.I16.bits();

    private final Lanes lanes;
    private final Ranges ranges = new Ranges();
    private final Widths widths = new Widths();

    private FixedPoint(Lanes lanes) {
        this.lanes = lanes;
    }

    public static Body run(Body body, Lanes lanes) {
        return lanes.minBytes() > Type.I16.bytes() ? body : body.map(Nodes.rewriter(new FixedPoint(lanes)::rewrite));
    }

    private Node rewrite(Node node) {
        boolean truncates = node.is(Op.TRUNC) && node.type() == Type.I16;
        Node shift = truncates ? node.arg(0) : node;
        if (node.isInvariant() || !isScaledProduct(shift)) {
            return node;
        }
        Node product = shift.arg(0);
        long count = shift.arg(1).immediate();
        boolean signed = product.args().stream().allMatch(factor -> ranges.fits(factor, Type.I16, true));
        boolean unsigned = product.args().stream().allMatch(factor -> ranges.fits(factor, Type.I16, false));
        Op op = signed ? Op.MUL_HIGH : Op.UMUL_HIGH;
        if (!(signed || unsigned) || !lanes.supports(op, Type.I16) || ranges.fits(product, Type.I16, !unsigned)) {
            return node;
        }
        Node a = product.arg(0).to(Op.TRUNC, Type.I16);
        Node b = product.arg(1).to(Op.TRUNC, Type.I16);
        Node high = a.apply(op, b);
        if (count >= BITS && !truncates) {
            return Lanes.resize(high.apply(shift.op(), count - BITS), Type.I32, shift.is(Op.SHR));
        }
        return count < BITS && truncates
                ? high.apply(Op.SHL, BITS - count)
                        .apply(Op.OR, a.apply(Op.MUL, b).apply(Op.USHR, count))
                : node;
    }

    private boolean isScaledProduct(Node node) {
        return (node.is(Op.SHR) || node.is(Op.USHR))
                && node.type() == Type.I32
                && node.arg(0).is(Op.MUL)
                && node.arg(1).isConstant()
                && widths.of(node) <= Type.I16.bytes();
    }
}
