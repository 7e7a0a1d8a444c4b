package dev.weft.lowering.ir;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Constant folding and the local identities that every pass may count on. Null means that none applies. */
final class Simplifier {
    private Simplifier() {}

    static @Nullable Node simplify(Graph graph, Op op, Type type, List<Node> args, long immediate) {
        if (args.isEmpty()) {
            return null;
        }
        if (areConstant(args) && Arithmetic.defines(op, type)) {
            long[] values = new long[args.size()];
            Arrays.setAll(values, i -> args.get(i).immediate());
            return graph.constant(
                    type, Arithmetic.evaluate(op, type, args.getFirst().type(), values, immediate));
        }
        Node x = args.getFirst();
        return switch (op) {
            case TRUNC, ZEXT, SEXT, CONVERT, REINTERPRET -> conversion(op, type, x);
            case BYTE -> byteOf(x, (int) immediate);
            case CONCAT -> concat(type, args);
            case NOT, NEG -> x.is(op) ? x.arg(0) : null;
            case SELECT -> select(x, args.get(1), args.get(2));
            default -> args.size() == 2 && !x.type().isFloat() ? integer(op, x, args.get(1)) : null;
        };
    }

    private static boolean areConstant(List<Node> args) {
        for (int i = 0; i < args.size(); i++) {
            if (!args.get(i).isConstant()) {
                return false;
            }
        }
        return true;
    }

    private static @Nullable Node conversion(Op op, Type type, Node x) {
        if (x.type() == type) {
            return x;
        }
        boolean extended = x.is(Op.ZEXT) || x.is(Op.SEXT);
        if (op == Op.TRUNC && extended) {
            return x.arg(0).to(x.arg(0).type().bytes() < type.bytes() ? x.op() : Op.TRUNC, type);
        }
        if (op == Op.TRUNC && x.is(Op.CONCAT)) {
            return x.graph().concat(x.args().subList(0, type.bytes()));
        }
        if (op == Op.TRUNC
                && x.is(Op.AND)
                && x.arg(1).isConstant()
                && type.wrap(x.arg(1).immediate()) == -1) {
            return x.arg(0).to(Op.TRUNC, type);
        }
        if (op != Op.CONVERT && (x.is(op) || (op == Op.SEXT && extended))) {
            return x.arg(0).to(x.op(), type);
        }
        return null;
    }

    private static @Nullable Node byteOf(Node x, int index) {
        return switch (x.op()) {
            case CONCAT -> x.arg(index);
            case TRUNC, REINTERPRET -> x.arg(0).byteAt(index);
            case ZEXT ->
                index < x.arg(0).type().bytes()
                        ? x.arg(0).byteAt(index)
                        : x.graph().constant(Type.I8, 0);
            case SEXT -> index < x.arg(0).type().bytes() ? x.arg(0).byteAt(index) : null;
            case UNDEFINED -> x.graph().leaf(Op.UNDEFINED, Type.I8, 0);
            default -> x.type() == Type.I8 ? x : null;
        };
    }

    private static @Nullable Node concat(Type type, List<Node> bytes) {
        Node first = bytes.getFirst();
        if (bytes.size() == 1) {
            return first;
        }
        int half = bytes.size() / 2;
        if (type != Type.I128 && bytes.subList(half, bytes.size()).stream().allMatch(b -> b.isConstant(0))) {
            return first.graph().concat(bytes.subList(0, half)).to(Op.ZEXT, type);
        }
        boolean whole = first.is(Op.BYTE)
                && first.arg(0).type().bytes() >= type.bytes()
                && IntStream.range(0, bytes.size())
                        .allMatch(i -> bytes.get(i).equals(first.arg(0).byteAt(i)));
        if (!whole || (first.arg(0).type() == Type.I128 && type != Type.I128)) {
            return null;
        }
        return first.arg(0)
                .to(Op.REINTERPRET, Type.integer(first.arg(0).type().bytes()))
                .to(Op.TRUNC, type);
    }

    private static @Nullable Node select(Node condition, Node ifTrue, Node ifFalse) {
        if (condition.isConstant() || ifTrue.equals(ifFalse)) {
            return condition.isConstant(0) ? ifFalse : ifTrue;
        }
        if (condition.is(Op.NOT)) {
            return condition.arg(0).select(/* ifTrue= */ ifFalse, /* ifFalse= */ ifTrue);
        }
        if (ifTrue.type() == Type.BOOL) {
            return condition
                    .apply(Op.AND, ifTrue)
                    .apply(Op.OR, condition.apply(Op.NOT).apply(Op.AND, ifFalse));
        }
        return null;
    }

    private static @Nullable Node integer(Op op, Node x, Node y) {
        if (x.equals(y)) {
            return switch (op) {
                case AND, OR, MIN, MAX, UMIN, UMAX -> x;
                case XOR, SUB -> x.type() == Type.I128 ? null : x.constant(0);
                case EQ, LT, ULT -> x.graph().bool(op == Op.EQ);
                default -> null;
            };
        }
        if (y.is(Op.NOT) && y.arg(0).equals(x) && (op == Op.AND || op == Op.OR)) {
            return x.constant(op == Op.AND ? 0 : -1);
        }
        if (op == Op.ADD && (x.is(Op.NEG) || y.is(Op.NEG)) && !y.isConstant()) {
            return y.is(Op.NEG) ? x.apply(Op.SUB, y.arg(0)) : y.apply(Op.SUB, x.arg(0));
        }
        return y.isConstant() ? withConstant(op, x, y) : null;
    }

    private static @Nullable Node withConstant(Op op, Node x, Node c) {
        boolean associative = op == Op.ADD || op == Op.MUL || op == Op.AND || op == Op.OR || op == Op.XOR;
        if (associative && x.is(op) && x.arg(1).isConstant()) {
            return x.arg(0).apply(op, x.arg(1).apply(op, c));
        }
        if (op == Op.AND
                && (x.is(Op.SEXT) || x.is(Op.ZEXT))
                && c.isConstant(x.arg(0).type().unsigned(-1))) {
            return x.arg(0).to(Op.ZEXT, x.type());
        }
        return switch (op) {
            case ADD, SHL, SHR, USHR -> c.isConstant(0) ? x : null;
            case SUB -> x.apply(Op.ADD, -c.immediate());
            case MUL -> c.isConstant(1) ? x : c.isConstant(0) ? c : null;
            case DIV, UDIV -> c.isConstant(1) ? x : null;
            case AND -> c.isConstant(-1) ? x : c.isConstant(0) ? c : null;
            case OR -> c.isConstant(0) ? x : c.isConstant(-1) ? c : null;
            case XOR -> c.isConstant(0) ? x : c.isConstant(-1) ? x.apply(Op.NOT) : null;
            default -> null;
        };
    }
}
