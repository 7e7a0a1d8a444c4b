package dev.weft.plugin.compiler.splice;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import java.util.List;

/** Operations that only vector units have, and those on bytes and shorts, in terms of Java's own. */
final class ScalarForms {
    private ScalarForms() {}

    /** An equivalent made of simpler operations, or the node itself if Graal has a counterpart for it. */
    static Node simpler(Node node) {
        if (node.args().isEmpty()) {
            return node.is(Op.UNDEFINED) ? node.constant(0) : node;
        }
        Node x = node.arg(0);
        return switch (node.op()) {
            case HOST, LENGTH, LOAD, SELECT, TRUNC, ZEXT, SEXT, CONVERT, REINTERPRET -> node;
            case BYTE ->
                unsigned(x.to(Op.REINTERPRET, Type.integer(x.type().bytes())))
                        .apply(Op.USHR, 8 * node.immediate())
                        .to(Op.TRUNC, Type.I8);
            case CONCAT -> concat(node);
            case MIN, MAX, UMIN, UMAX -> x.type().isFloat() ? node : extreme(node.op(), x, node.arg(1));
            case MUL_HIGH, UMUL_HIGH -> x.type() == Type.I64 ? node : idiom(node);
            case SAT_ADD, SAT_SUB, USAT_ADD, USAT_SUB, AVERAGE, ABS_DIFF, SAT_NARROW, USAT_NARROW, PAIR_MADD ->
                idiom(node);
            default -> x.type() == Type.I8 || x.type() == Type.I16 ? promoted(node) : node;
        };
    }

    private static Node concat(Node node) {
        Node whole = node.graph().constant(Type.I64, 0);
        for (int i = 0; i < node.args().size(); i++) {
            whole = whole.apply(Op.OR, unsigned(node.arg(i)).apply(Op.SHL, 8L * i));
        }
        return whole.to(Op.TRUNC, node.type());
    }

    private static Node extreme(Op op, Node x, Node y) {
        Node less = x.apply(op == Op.MIN || op == Op.MAX ? Op.LT : Op.ULT, y);
        return op == Op.MIN || op == Op.UMIN ? less.select(x, y) : less.select(y, x);
    }

    private static Node promoted(Node node) {
        Op op = node.op();
        boolean isUnsigned = op == Op.USHR || op == Op.UDIV || op == Op.BIT_COUNT || op == Op.LEADING_ZEROS;
        List<Node> args = node.args().stream()
                .map(arg -> arg.to(isUnsigned ? Op.ZEXT : Op.SEXT, Type.I32))
                .toList();
        Node wide = node.graph().make(op, op.isComparison() ? Type.BOOL : Type.I32, args, 0);
        int spare = Integer.SIZE - node.type().bits();
        Node adjusted =
                switch (op) {
                    case LEADING_ZEROS -> wide.apply(Op.SUB, spare);
                    case REVERSE_BITS -> wide.apply(Op.USHR, spare);
                    default -> wide;
                };
        return adjusted.to(Op.TRUNC, node.type());
    }

    /** Computed in 64 bits, where nothing overflows. */
    private static Node idiom(Node node) {
        Type type = node.type();
        Node x = node.args().getFirst();
        Node y = node.args().getLast();
        if (type == Type.I64) {
            throw new IllegalArgumentException("scalar code has no 64-bit " + node.op());
        }
        Node wide =
                switch (node.op()) {
                    case MUL_HIGH -> signed(x).apply(Op.MUL, signed(y)).apply(Op.SHR, type.bits());
                    case UMUL_HIGH -> unsigned(x).apply(Op.MUL, unsigned(y)).apply(Op.USHR, type.bits());
                    case SAT_ADD -> clampSigned(signed(x).apply(Op.ADD, signed(y)), type);
                    case SAT_SUB -> clampSigned(signed(x).apply(Op.SUB, signed(y)), type);
                    case SAT_NARROW -> clampSigned(signed(x), type);
                    case USAT_ADD -> clampUnsigned(unsigned(x).apply(Op.ADD, unsigned(y)), type);
                    case USAT_SUB -> clampUnsigned(unsigned(x).apply(Op.SUB, unsigned(y)), type);
                    case USAT_NARROW -> clampUnsigned(signed(x), type);
                    case AVERAGE ->
                        unsigned(x).apply(Op.ADD, unsigned(y)).apply(Op.ADD, 1).apply(Op.USHR, 1);
                    case ABS_DIFF -> unsigned(x).apply(Op.SUB, unsigned(y)).apply(Op.ABS);
                    default -> pairProducts(x, y);
                };
        return wide.to(Op.TRUNC, type);
    }

    private static Node pairProducts(Node x, Node y) {
        Type half = Type.integer(x.type().bytes() / 2);
        Node sum = x.graph().constant(Type.I64, 0);
        for (int shift : List.of(0, half.bits())) {
            Node a = x.apply(Op.USHR, shift).to(Op.TRUNC, half);
            Node b = y.apply(Op.USHR, shift).to(Op.TRUNC, half);
            sum = sum.apply(Op.ADD, (half == Type.I8 ? unsigned(a) : signed(a)).apply(Op.MUL, signed(b)));
        }
        return half == Type.I8 ? clampSigned(sum, Type.I16) : sum;
    }

    private static Node clampSigned(Node wide, Type type) {
        return wide.apply(Op.MAX, type.minValue()).apply(Op.MIN, type.maxValue());
    }

    private static Node clampUnsigned(Node wide, Type type) {
        return wide.apply(Op.MAX, 0).apply(Op.MIN, type.unsigned(-1));
    }

    private static Node signed(Node x) {
        return x.to(Op.SEXT, Type.I64);
    }

    private static Node unsigned(Node x) {
        return x.to(Op.ZEXT, Type.I64);
    }
}
