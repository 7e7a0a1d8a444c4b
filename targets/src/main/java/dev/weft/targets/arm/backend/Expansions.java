package dev.weft.targets.arm.backend;

import dev.weft.lowering.ir.Arithmetic;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Scalar operations that ARM has no instruction for, in terms of simpler ones. Null means that none is known. */
final class Expansions {
    private Expansions() {}

    static @Nullable Node of(Node node) {
        if (node.args().isEmpty()) {
            return null;
        }
        Node a = node.arg(0);
        Node b = node.args().getLast();
        if (node.is(Op.BYTE)) {
            Node bits = bits(a);
            return (bits.type() == Type.I64 ? bits : bits.to(Op.ZEXT, Type.I32))
                    .apply(Op.USHR, 8 * node.immediate())
                    .to(Op.TRUNC, Type.I8);
        }
        if (a.type().isFloat()) {
            return floating(node, a, b);
        }
        return switch (node.op()) {
            case CONCAT -> concat(node);
            case NEG -> a.constant(0).apply(Op.SUB, a);
            case ABS -> a.apply(Op.LT, 0).select(a.apply(Op.NEG), a);
            case MIN -> a.apply(Op.LT, b).select(a, b);
            case MAX -> a.apply(Op.LT, b).select(b, a);
            case UMIN -> a.apply(Op.ULT, b).select(a, b);
            case UMAX -> a.apply(Op.ULT, b).select(b, a);
            case REM -> a.apply(Op.SUB, a.apply(Op.DIV, b).apply(Op.MUL, b));
            case BIT_COUNT -> bitCount(a);
            default -> a.type() == Type.I64 ? wide(node, a, b) : a.type().isInteger() ? narrow(node, a, b) : null;
        };
    }

    private static Node bits(Node value) {
        return value.to(Op.REINTERPRET, Type.integer(value.type().bytes()));
    }

    private static @Nullable Node floating(Node node, Node a, Node b) {
        Type type = a.type();
        return switch (node.op()) {
            case NEG -> bits(a).apply(Op.XOR, type.minValue()).to(Op.REINTERPRET, type);
            case ABS -> bits(a).apply(Op.AND, type.maxValue()).to(Op.REINTERPRET, type);
            case MIN, MAX -> {
                // Equal values differ at most in the sign of a zero.
                Node tie = bits(a).apply(node.is(Op.MIN) ? Op.OR : Op.AND, bits(b));
                Node nan = a.constant(Arithmetic.toBits(type, Double.NaN));
                Node otherwise = a.apply(Op.EQ, b).select(tie.to(Op.REINTERPRET, type), nan);
                yield a.apply(Op.LT, b)
                        .select(node.is(Op.MIN) ? a : b, b.apply(Op.LT, a).select(node.is(Op.MIN) ? b : a, otherwise));
            }
            default -> null;
        };
    }

    private static Node concat(Node node) {
        Type wide = node.type() == Type.I64 ? Type.I64 : Type.I32;
        Node value = node.graph().constant(wide, 0);
        for (int i = 0; i < node.args().size(); i++) {
            value = value.apply(Op.OR, node.arg(i).to(Op.ZEXT, wide).apply(Op.SHL, 8L * i));
        }
        return value.to(Op.TRUNC, node.type());
    }

    private static Node bitCount(Node value) {
        Node x = value.type() == Type.I64 ? value : value.to(Op.ZEXT, Type.I32);
        List<Long> masks = List.of(0x5555555555555555L, 0x3333333333333333L, 0x0f0f0f0f0f0f0f0fL);
        for (int i = 0; i < masks.size(); i++) {
            long mask = masks.get(i);
            x = x.apply(Op.AND, mask).apply(Op.ADD, x.apply(Op.USHR, 1L << i).apply(Op.AND, mask));
        }
        return x.apply(Op.MUL, 0x0101010101010101L)
                .apply(Op.USHR, x.type().bits() - 8L)
                .to(Op.TRUNC, value.type());
    }

    /** The bits above a narrow value are arbitrary, so whatever could see them works on extended values. */
    private static @Nullable Node narrow(Node node, Node a, Node b) {
        Type type = a.type();
        if (node.is(Op.MUL_HIGH) || node.is(Op.UMUL_HIGH)) {
            Op extension = node.is(Op.MUL_HIGH) ? Op.SEXT : Op.ZEXT;
            return a.to(extension, Type.I64)
                    .apply(Op.MUL, b.to(extension, Type.I64))
                    .apply(Op.USHR, type.bits())
                    .to(Op.TRUNC, type);
        }
        if (type == Type.I32) {
            return null;
        }
        Node signed = a.to(Op.SEXT, Type.I32);
        Node unsigned = a.to(Op.ZEXT, Type.I32);
        Node wide =
                switch (node.op()) {
                    case LT, DIV, SHR -> signed.apply(node.op(), b.to(Op.SEXT, Type.I32));
                    case EQ, ULT, UDIV, USHR -> unsigned.apply(node.op(), b.to(Op.ZEXT, Type.I32));
                    case LEADING_ZEROS -> unsigned.apply(Op.LEADING_ZEROS).apply(Op.SUB, 32L - type.bits());
                    case REVERSE_BITS -> unsigned.apply(Op.REVERSE_BITS).apply(Op.USHR, 32L - type.bits());
                    default -> null;
                };
        return wide == null ? null : wide.to(Op.TRUNC, node.type());
    }

    private static @Nullable Node wide(Node node, Node a, Node b) {
        return switch (node.op()) {
            case LEADING_ZEROS ->
                high(a).apply(Op.EQ, 0)
                        .select(low(a).apply(Op.LEADING_ZEROS).apply(Op.ADD, 32), high(a).apply(Op.LEADING_ZEROS))
                        .to(Op.ZEXT, Type.I64);
            case REVERSE_BITS -> join(high(a).apply(Op.REVERSE_BITS), low(a).apply(Op.REVERSE_BITS));
            case UDIV -> b.isConstant() ? dividedBy(a, b.immediate()) : null;
            case DIV -> {
                Node quotient = a.apply(Op.ABS).apply(Op.UDIV, b.apply(Op.ABS));
                yield a.apply(Op.XOR, b).apply(Op.LT, 0).select(quotient.apply(Op.NEG), quotient);
            }
            default -> null;
        };
    }

    /** Long division in 16-bit digits. */
    private static @Nullable Node dividedBy(Node value, long divisor) {
        int twos = Long.numberOfTrailingZeros(divisor);
        long odd = divisor >>> twos;
        Node dividend = value.apply(Op.USHR, twos);
        if (odd >>> 16 != 0 || divisor == 0) {
            return null;
        }
        if (odd == 1) {
            return dividend;
        }
        Node low = low(dividend);
        Node top = high(dividend).apply(Op.UDIV, odd);
        Node middle = high(dividend)
                .apply(Op.SUB, top.apply(Op.MUL, odd))
                .apply(Op.SHL, 16)
                .apply(Op.OR, low.apply(Op.USHR, 16));
        Node upperDigit = middle.apply(Op.UDIV, odd);
        Node lowerDigit = middle.apply(Op.SUB, upperDigit.apply(Op.MUL, odd))
                .apply(Op.SHL, 16)
                .apply(Op.OR, low.apply(Op.AND, 0xffff))
                .apply(Op.UDIV, odd);
        return join(upperDigit.apply(Op.SHL, 16).apply(Op.OR, lowerDigit), top);
    }

    private static Node low(Node value) {
        return value.to(Op.TRUNC, Type.I32);
    }

    private static Node high(Node value) {
        return low(value.apply(Op.USHR, 32));
    }

    private static Node join(Node low, Node high) {
        return low.to(Op.ZEXT, Type.I64).apply(Op.OR, high.to(Op.ZEXT, Type.I64).apply(Op.SHL, 32));
    }
}
