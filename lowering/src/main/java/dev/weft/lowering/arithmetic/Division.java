package dev.weft.lowering.arithmetic;

import dev.weft.lowering.analysis.Range;
import dev.weft.lowering.analysis.Ranges;
import dev.weft.lowering.analysis.Reciprocal;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.lanes.Lanes;
import dev.weft.lowering.stream.Body;
import dev.weft.lowering.target.Target;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Replaces integer division, which no vector unit has. By a constant, it is the narrowest multiplication that is exact
 * for the dividend's range. By a variable, it is a floating-point division that has enough bits to be exact, or
 * a multiplication if the variable does not change in the loop.
 *
 * <pre>
 * (r + g + b) / 3    =>    the high half of the 16-bit product (r + g + b) * 21846
 * </pre>
 */
public final class Division {
    private static final long FLOAT_EXACT = 1 << 24;
    private static final long FLOAT_RECIPROCAL_EXACT = 1 << 20;

    private final Lanes lanes;
    private final Ranges ranges = new Ranges();

    private Division(Lanes lanes) {
        this.lanes = lanes;
    }

    public static Body run(Body body, Lanes lanes) {
        return body.map(Nodes.rewriter(new Division(lanes)::rewrite));
    }

    private Node rewrite(Node node) {
        boolean divides = node.is(Op.DIV) || node.is(Op.REM) || node.is(Op.UDIV);
        if (!divides || node.isInvariant() || !node.type().isInteger()) {
            return node;
        }
        Node x = node.arg(0);
        Node y = node.arg(1);
        Range range = ranges.of(x);
        long size = Math.abs(y.immediate());
        if (node.is(Op.REM) && y.isConstant() && range.isNonNegative() && Long.bitCount(size) == 1) {
            return x.apply(Op.AND, size - 1);
        }
        Node quotient =
                node.is(Op.UDIV) && (!range.isNonNegative() || !ranges.of(y).isNonNegative())
                        ? unsignedQuotient(x, y)
                        : y.isConstant() ? quotient(x, y.immediate()) : throughFloats(x, y);
        if (quotient == null) {
            return node;
        }
        return node.is(Op.REM) ? remainder(node, x.apply(Op.SUB, quotient.apply(Op.MUL, y))) : quotient;
    }

    /** The subtraction hides how small a remainder is, so this says it again. */
    private Node remainder(Node original, Node difference) {
        Range range = ranges.of(original);
        for (Type lane : lanes.narrowerThan(original.type())) {
            if (range.fits(lane, !range.isNonNegative())) {
                return Lanes.resize(difference.to(Op.TRUNC, lane), original.type(), !range.isNonNegative());
            }
        }
        return difference;
    }

    private @Nullable Node unsignedQuotient(Node x, Node y) {
        long divisor = y.type().unsigned(y.immediate());
        if (!y.isConstant() || divisor == 0) {
            return null;
        }
        if (Long.bitCount(divisor) == 1) {
            return x.apply(Op.USHR, Long.numberOfTrailingZeros(divisor));
        }
        return x.type() == Type.I64 || y.immediate() < 0
                ? null
                : Reciprocal.of(x.type(), divisor, ranges.of(x).unsignedMax()).divideUnsigned(x, this::unsignedHigh);
    }

    private @Nullable Node quotient(Node x, long divisor) {
        if (divisor == 0 || divisor == x.type().minValue()) {
            return null;
        }
        if (divisor < 0) {
            Node positive = quotient(x, -divisor);
            return positive == null ? null : positive.apply(Op.NEG);
        }
        Range range = ranges.of(x);
        if (Long.bitCount(divisor) == 1) {
            Node sign = x.apply(Op.SHR, x.type().bits() - 1L);
            Node bias = divisor == 2 ? sign.apply(Op.NEG) : sign.apply(Op.AND, divisor - 1);
            return (range.isNonNegative() ? x : x.apply(Op.ADD, bias))
                    .apply(Op.SHR, Long.numberOfTrailingZeros(divisor));
        }
        boolean signed = !range.isNonNegative();
        for (Type lane : List.of(Type.I16, Type.I32)) {
            if (lane.bytes() >= lanes.minBytes() && range.fits(lane, signed) && divisor <= lane.maxValue()) {
                Reciprocal reciprocal = Reciprocal.of(lane, divisor, Math.max(range.max(), -range.min()));
                Node narrow = Lanes.resize(x, lane, signed);
                Node quotient = signed
                        ? reciprocal.divideSigned(narrow, this::signedHigh)
                        : unsigned(narrow, divisor, range.max(), reciprocal);
                return Lanes.resize(quotient, x.type(), signed);
            }
        }
        return null;
    }

    /** A high half of 32-bit lanes takes several instructions, so a low half is better if it is enough. */
    private Node unsigned(Node x, long divisor, long max, Reciprocal reciprocal) {
        if (x.type() == Type.I32 || !lanes.supports(Op.UMUL_HIGH, x.type())) {
            for (int shift = 1; shift < x.type().bits(); shift++) {
                long multiplier = (1L << shift) / divisor + 1;
                boolean exact = (multiplier * divisor - (1L << shift)) * max < 1L << shift;
                if (exact && x.type().unsigned(multiplier * max) == multiplier * max) {
                    return x.apply(Op.MUL, multiplier).apply(Op.USHR, shift);
                }
            }
        }
        return reciprocal.divideUnsigned(x, this::unsignedHigh);
    }

    private Node signedHigh(Node a, Node b) {
        return high(Op.MUL_HIGH, Op.SEXT, a, b);
    }

    private Node unsignedHigh(Node a, Node b) {
        return high(Op.UMUL_HIGH, Op.ZEXT, a, b);
    }

    private Node high(Op op, Op extension, Node a, Node b) {
        if (lanes.supports(op, a.type())) {
            return a.apply(op, b);
        }
        Type wide = Type.integer(2 * a.type().bytes());
        Node product = a.to(extension, wide).apply(Op.MUL, b.to(extension, wide));
        return product.apply(Op.USHR, a.type().bits()).to(Op.TRUNC, a.type());
    }

    /** A quotient that is no integer is at least 1/x of itself from one, which is more than its rounding error. */
    private @Nullable Node throughFloats(Node x, Node y) {
        Range range = ranges.of(x);
        Type real = range.min() > -FLOAT_EXACT && range.max() < FLOAT_EXACT ? Type.F32 : Type.F64;
        Target target = lanes.target();
        if (x.type() != Type.I32
                || !target.supports(Op.DIV, real)
                || !target.converts(Type.I32, real)
                || !target.converts(real, Type.I32)) {
            return null;
        }
        boolean isSmall = range.min() > -FLOAT_RECIPROCAL_EXACT && range.max() < FLOAT_RECIPROCAL_EXACT;
        Node quotient = y.isInvariant() && (isSmall || real == Type.F64)
                ? Reciprocal.divideThrough(real, x, y)
                : x.to(Op.CONVERT, real).apply(Op.DIV, y.to(Op.CONVERT, real)).to(Op.CONVERT, Type.I32);
        // The one quotient that overflows wraps in Java, where a conversion saturates.
        boolean overflows = range.min() == Integer.MIN_VALUE && !ranges.of(y).isNonNegative();
        return overflows ? y.apply(Op.EQ, -1).select(x.apply(Op.NEG), quotient) : quotient;
    }
}
