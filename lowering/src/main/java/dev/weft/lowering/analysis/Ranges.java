package dev.weft.lowering.analysis;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Value ranges and known zero bits of integer nodes, worked out on demand and remembered. */
public final class Ranges {
    private final Map<Node, Range> known = new HashMap<>();

    public Range of(Node root) {
        if (!known.containsKey(root)) {
            for (Node node : Nodes.reachable(List.of(root), n -> isTracked(n.type()) && !known.containsKey(n))) {
                known.put(node, compute(node));
            }
        }
        return known.getOrDefault(root, Range.all(Type.I64));
    }

    /** Whether the type is an integer that a long can hold. */
    public static boolean isTracked(Type type) {
        return type.isInteger() && type != Type.I128;
    }

    public boolean fits(Node node, Type lane, boolean signed) {
        return of(node).fits(lane, signed);
    }

    private Range compute(Node node) {
        Type type = node.type();
        return switch (node.op()) {
            case CONST -> Range.between(type, node.immediate(), node.immediate());
            case ITERATION, LENGTH -> Range.between(type, 0, Integer.MAX_VALUE);
            case BIT_COUNT, LEADING_ZEROS -> Range.between(type, 0, type.bits());
            case SELECT -> of(node.arg(1)).union(of(node.arg(2)));
            case LOOKUP ->
                node.args().stream().skip(1).map(this::of).reduce(Range::union).orElseThrow();
            case CONCAT -> concat(node);
            case TRUNC, SEXT -> shiftedRight(type, of(node.arg(0)), 0);
            case BYTE ->
                isTracked(node.arg(0).type())
                        ? shiftedRight(type, of(node.arg(0)), 8 * node.immediate())
                        : Range.all(type);
            case ZEXT -> unsignedShiftedRight(type, of(node.arg(0)), 0);
            case NOT, NEG, ABS -> unary(node.op(), of(node.arg(0)));
            case SHL, SHR, USHR -> shift(node.op(), of(node.arg(0)), of(node.arg(1)));
            case PAIR_MADD -> pairProducts(node);
            case ADD, SUB, MUL, DIV, REM, MIN, MAX, MUL_HIGH -> arithmetic(node.op(), of(node.arg(0)), of(node.arg(1)));
            case AND, OR, XOR, UMIN, UMAX, UMUL_HIGH, AVERAGE, ABS_DIFF ->
                unsigned(node.op(), of(node.arg(0)), of(node.arg(1)));
            default -> Range.all(type);
        };
    }

    private Range concat(Node node) {
        long bits = 0;
        for (int i = 0; i < node.args().size(); i++) {
            bits |= (of(node.arg(i)).bits() & 255) << (8 * i);
        }
        return Range.all(node.type()).within(bits);
    }

    private Range pairProducts(Node node) {
        if (node.type() != Type.I16 || !node.arg(1).isConstant()) {
            return Range.all(node.type());
        }
        long low = 255L * (byte) node.arg(1).immediate();
        long high = 255 * (node.arg(1).immediate() >> 8);
        return Range.between(Type.I16, Math.min(low, 0) + Math.min(high, 0), Math.max(low, 0) + Math.max(high, 0));
    }

    private static Range unary(Op op, Range x) {
        if (!x.isModest()) {
            return Range.all(x.type());
        }
        return switch (op) {
            case NOT -> Range.between(x.type(), ~x.max(), ~x.min());
            case NEG -> Range.between(x.type(), -x.max(), -x.min());
            default -> Range.between(x.type(), 0, Math.max(-x.min(), x.max()));
        };
    }

    private static Range arithmetic(Op op, Range x, Range y) {
        Type type = x.type();
        boolean modest = x.isModest() && y.isModest();
        long aligned = -Long.lowestOneBit(x.bits() | y.bits());
        return switch (op) {
            case MIN -> Range.between(type, Math.min(x.min(), y.min()), Math.min(x.max(), y.max()));
            case MAX -> Range.between(type, Math.max(x.min(), y.min()), Math.max(x.max(), y.max()));
            case ADD ->
                (modest ? Range.between(type, x.min() + y.min(), x.max() + y.max()) : Range.all(type)).within(aligned);
            case SUB ->
                (modest ? Range.between(type, x.min() - y.max(), x.max() - y.min()) : Range.all(type)).within(aligned);
            case MUL -> product(x, y, 0).within(-Long.lowestOneBit(x.bits()) * Long.lowestOneBit(y.bits()));
            case MUL_HIGH -> type == Type.I64 ? Range.all(type) : product(x, y, type.bits());
            case DIV -> quotient(x, y);
            default -> remainder(x, y);
        };
    }

    private static Range product(Range x, Range y, int shift) {
        if (!x.fits(Type.I32, true) || !y.fits(Type.I32, true)) {
            return Range.all(x.type());
        }
        long[] corners = {x.min() * y.min(), x.min() * y.max(), x.max() * y.min(), x.max() * y.max()};
        Arrays.sort(corners);
        return Range.between(x.type(), corners[0] >> shift, corners[3] >> shift);
    }

    private static Range quotient(Range x, Range y) {
        if (y.min() > 0) {
            long min = x.min() / (x.min() < 0 ? y.min() : y.max());
            return Range.between(x.type(), min, x.max() / (x.max() < 0 ? y.max() : y.min()));
        }
        long size = Math.max(-x.min(), x.max());
        return x.isModest() ? Range.between(x.type(), -size, size) : Range.all(x.type());
    }

    private static Range remainder(Range x, Range y) {
        long size = y.isModest() ? Math.max(Math.max(-y.min(), y.max()) - 1, 0) : Long.MAX_VALUE;
        return Range.between(x.type(), Math.clamp(x.min(), -size, 0), Math.clamp(x.max(), 0, size));
    }

    private static Range unsigned(Op op, Range x, Range y) {
        Type type = x.type();
        Range all = Range.all(type);
        long limit =
                Math.min(x.isNonNegative() ? x.max() : Long.MAX_VALUE, y.isNonNegative() ? y.max() : Long.MAX_VALUE);
        Range smaller = x.isNonNegative() || y.isNonNegative() ? Range.between(type, 0, limit) : null;
        return switch (op) {
            case AND -> (smaller != null ? smaller : bitwise(x, y)).within(x.bits() & y.bits());
            case OR, XOR -> bitwise(x, y).within(x.bits() | y.bits());
            case UMIN -> smaller != null ? smaller : x.union(y);
            case UMAX -> x.union(y);
            case UMUL_HIGH ->
                type == Type.I64 ? all : Range.between(type, 0, (x.unsignedMax() * y.unsignedMax()) >>> type.bits());
            default -> all.within(Range.upTo(x.unsignedMax() | y.unsignedMax()));
        };
    }

    /** Bitwise logic keeps the copies of the sign bit that both operands have. */
    private static Range bitwise(Range x, Range y) {
        Range both = x.union(y);
        long magnitude = Range.upTo(Math.max(Math.max(both.max(), ~both.min()), 0));
        return Range.between(x.type(), ~magnitude, magnitude);
    }

    private static Range shift(Op op, Range x, Range count) {
        Type type = x.type();
        long least = Math.clamp(count.min(), 0, type.bits() - 1);
        long most = Math.clamp(count.max(), 0, type.bits() - 1);
        if (op == Op.SHL) {
            Range shifted = product(x, Range.between(Type.I64, 1L << Math.min(least, 62), 1L << Math.min(most, 62)), 0);
            return shifted.within(least == most ? x.bits() << least : -1L << least);
        }
        Range first = op == Op.SHR ? shiftedRight(type, x, least) : unsignedShiftedRight(type, x, least);
        if (least == most) {
            return first;
        }
        long min = op == Op.SHR || first.min() < 0 ? Math.min(first.min(), 0) : 0;
        return Range.between(type, min, op == Op.USHR && min < 0 ? type.maxValue() : Math.max(first.max(), 0));
    }

    private static Range shiftedRight(Type to, Range x, long count) {
        return Range.between(to, x.min() >> count, x.max() >> count).within(x.bits() >> count);
    }

    private static Range unsignedShiftedRight(Type to, Range x, long count) {
        if (x.isNonNegative() || (count == 0 && to == x.type())) {
            return shiftedRight(to, x, count);
        }
        return Range.between(to, 0, x.unsignedMax() >>> count).within(x.type().unsigned(x.bits()) >>> count);
    }
}
