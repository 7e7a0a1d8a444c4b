package dev.weft.lowering.analysis;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import java.math.BigInteger;
import java.util.function.BinaryOperator;

/**
 * Division by a constant as {@code x * multiplier >> (lane bits + shift)}. The smaller the dividends, the smaller a
 * multiplier is exact.
 *
 * @param multiplier has at most one bit more than the lane
 */
public record Reciprocal(Type lane, long multiplier, int shift) {
    /** For a divisor of at least 2, and dividends of at most this magnitude, in a lane of at most 32 bits. */
    public static Reciprocal of(Type lane, long divisor, long magnitude) {
        BigInteger d = BigInteger.valueOf(divisor);
        for (int shift = 0; ; shift++) {
            BigInteger scale = BigInteger.ONE.shiftLeft(lane.bits() + shift);
            BigInteger multiplier = scale.divide(d).add(BigInteger.ONE);
            BigInteger excess = multiplier.multiply(d).subtract(scale);
            if (excess.multiply(BigInteger.valueOf(magnitude)).compareTo(scale) < 0) {
                return new Reciprocal(lane, multiplier.longValueExact(), shift);
            }
        }
    }

    /**
     * The quotient of two ints, as a product with a reciprocal that is too large by two units in its last place. That
     * outweighs both roundings, so a whole quotient is never missed. Any other is at least 1/x of itself from the next
     * whole one. So this is exact in doubles, and in floats for dividends of under 2^20 in magnitude.
     */
    public static Node divideThrough(Type real, Node x, Node y) {
        long one = real == Type.F32 ? Float.floatToRawIntBits(1) : Double.doubleToRawLongBits(1);
        Node reciprocal = x.graph().constant(real, one + 2).apply(Op.DIV, y.to(Op.CONVERT, real));
        return x.to(Op.CONVERT, real).apply(Op.MUL, reciprocal).to(Op.CONVERT, Type.I32);
    }

    /**
     * The quotient of an unsigned dividend of the lane's type.
     *
     * @param high gives the high half of an unsigned product
     */
    public Node divideUnsigned(Node x, BinaryOperator<Node> high) {
        Node product = high.apply(x, x.constant(multiplier));
        if (lane.unsigned(multiplier) == multiplier) {
            return product.apply(Op.USHR, shift);
        }
        // The multiplier's extra bit adds x itself. Halving first keeps that sum in the lane.
        return x.apply(Op.SUB, product).apply(Op.USHR, 1).apply(Op.ADD, product).apply(Op.USHR, shift - 1L);
    }

    /**
     * The quotient of a signed dividend of the lane's type, rounded toward zero.
     *
     * @param high gives the high half of a signed product
     */
    public Node divideSigned(Node x, BinaryOperator<Node> high) {
        Node product = high.apply(x, x.constant(multiplier));
        Node floor = (multiplier > lane.maxValue() ? product.apply(Op.ADD, x) : product).apply(Op.SHR, shift);
        return floor.apply(Op.SUB, x.apply(Op.SHR, lane.bits() - 1L));
    }
}
