package dev.weft.plugin.compiler.lift;

import dev.weft.lowering.ir.Arithmetic;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import java.util.stream.IntStream;

/** Library methods that Graal has a node for and the IR does not, in terms of simpler operations. */
final class Expansions {
    private Expansions() {}

    static Node real(Node like, double value) {
        return like.constant(Arithmetic.toBits(like.type(), value));
    }

    static Node trailingZeros(Node x) {
        return x.apply(Op.NOT).apply(Op.AND, x.apply(Op.SUB, 1)).apply(Op.BIT_COUNT);
    }

    static Node reverseBytes(Node x) {
        return x.graph()
                .concat(IntStream.range(0, x.type().bytes())
                        .mapToObj(x::byteAt)
                        .toList()
                        .reversed());
    }

    static Node signum(Node x) {
        return real(x, 0).apply(Op.LT, x).select(real(x, 1), x.apply(Op.LT, 0).select(real(x, -1), x));
    }

    /** Not {@code floor(x + 0.5)}, whose sum may itself round up. */
    static Node roundHalfUp(Node x) {
        Node floor = x.apply(Op.FLOOR);
        return real(x, 0.5).apply(Op.LE, x.apply(Op.SUB, floor)).select(floor.apply(Op.ADD, real(x, 1)), floor);
    }

    static Node copySign(Node magnitude, Node sign) {
        Type bits = Type.integer(magnitude.type().bytes());
        Node low = magnitude.to(Op.REINTERPRET, bits).apply(Op.AND, bits.maxValue());
        Node high = sign.to(Op.REINTERPRET, bits).apply(Op.AND, bits.minValue());
        return low.apply(Op.OR, high).to(Op.REINTERPRET, magnitude.type());
    }

    static Node threeWay(Node less, Node x, Node y, Type type) {
        Node zero = x.graph().constant(type, 0);
        return less.select(zero.constant(-1), x.apply(Op.EQ, y).select(zero, zero.constant(1)));
    }

    static Node sumOverflows(Node x, Node y) {
        Node sum = x.apply(Op.ADD, y);
        return x.apply(Op.XOR, sum).apply(Op.AND, y.apply(Op.XOR, sum)).apply(Op.LT, 0);
    }

    static Node productOverflows(Node x, Node y) {
        Node sign = x.apply(Op.MUL, y).apply(Op.SHR, x.type().bits() - 1);
        return x.apply(Op.MUL_HIGH, y).apply(Op.EQ, sign).apply(Op.NOT);
    }

    /** A buffer's {@code remaining()} is {@code max(n, 0)}. A test on {@code n} itself still counts iterations. */
    static Node less(Op op, Node x, Node y) {
        if (isClampedAtZero(x) && y.isConstant() && y.immediate() > 0) {
            return x.arg(2).apply(Op.LT, y);
        }
        return isClampedAtZero(y) && x.isConstant() && x.immediate() >= 0 ? x.apply(Op.LT, y.arg(2)) : x.apply(op, y);
    }

    private static boolean isClampedAtZero(Node x) {
        return x.is(Op.SELECT)
                && x.arg(1).isConstant(0)
                && x.arg(0).equals(x.arg(2).apply(Op.LT, 1));
    }

    /** The low half of a 64-bit offset, computed in 32 bits so that it stays an affine index. */
    static Node lowHalf(Node x) {
        return switch (x.op()) {
            case ADD, SUB, MUL -> lowHalf(x.arg(0)).apply(x.op(), lowHalf(x.arg(1)));
            case SHL ->
                x.arg(1).isConstant()
                        ? lowHalf(x.arg(0)).apply(Op.MUL, 1L << x.arg(1).immediate())
                        : x.to(Op.TRUNC, Type.I32);
            default -> x.to(Op.TRUNC, Type.I32);
        };
    }
}
