package dev.weft.lowering.arithmetic;

import dev.weft.lowering.analysis.Range;
import dev.weft.lowering.analysis.Ranges;
import dev.weft.lowering.ir.Arithmetic;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.stream.Body;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Keeps float arithmetic out of double lanes where the result is the same, and conversions out of long ones. A double
 * has more than twice a float's bits, so rounding one operation's result twice changes nothing.
 *
 * <pre>
 * (float) Math.sqrt((double) x)    =>    sqrt(x)
 * (double) x &lt; 0.5                 =>    x &lt; 0.5f
 * x / 4f                           =>    x * 0.25f
 * </pre>
 */
public final class Floats {
    private final Ranges ranges = new Ranges();

    private Floats() {}

    public static Body run(Body body) {
        return body.map(Nodes.rewriter(new Floats()::rewrite));
    }

    private Node rewrite(Node node) {
        if (node.isInvariant()) {
            return node;
        }
        Node found =
                switch (node.op()) {
                    case CONVERT -> conversion(node);
                    case EQ, LT, LE -> inFloats(node, Type.BOOL);
                    case NEG, ABS, MIN, MAX, FLOOR, CEIL, RINT, SELECT -> {
                        Node exact = node.type() == Type.F64 ? inFloats(node, Type.F32) : null;
                        yield exact == null ? null : exact.to(Op.CONVERT, Type.F64);
                    }
                    case DIV -> byPowerOfTwo(node);
                    default -> null;
                };
        return found == null ? node : found;
    }

    private @Nullable Node conversion(Node node) {
        Node from = node.arg(0);
        if (from.type() == Type.I64) {
            return ranges.fits(from, Type.I32, true)
                    ? from.to(Op.TRUNC, Type.I32).to(Op.CONVERT, node.type())
                    : null;
        }
        if (from.type() != Type.F64) {
            return null;
        }
        Node narrow = asFloat(from);
        if (narrow != null) {
            return narrow.to(Op.CONVERT, node.type());
        }
        if (node.type() == Type.I32 && isRootOfSmallInteger(from)) {
            return from.arg(0).arg(0).to(Op.CONVERT, Type.F32).apply(Op.SQRT).to(Op.CONVERT, Type.I32);
        }
        return switch (from.op()) {
            case ADD, SUB, MUL, DIV, SQRT -> node.type() == Type.F32 ? inFloats(from, Type.F32) : null;
            default -> null;
        };
    }

    /** The root of {@code k*k - 1} is 1/2k short of k, which for these is too far for a float to round it up. */
    private boolean isRootOfSmallInteger(Node node) {
        return node.is(Op.SQRT)
                && node.arg(0).is(Op.CONVERT)
                && node.arg(0).arg(0).type() == Type.I32
                && ranges.of(node.arg(0).arg(0)).max() < 1 << 23;
    }

    /** The same operation on floats, if every double operand is exactly one. */
    private @Nullable Node inFloats(Node node, Type result) {
        List<Node> args = new ArrayList<>();
        for (Node arg : node.args()) {
            Node narrow = arg.type() == Type.BOOL ? arg : asFloat(arg);
            if (narrow == null) {
                return null;
            }
            args.add(narrow);
        }
        Node same = node.graph().make(node.op(), result, args, node.immediate());
        return same.is(Op.DIV) ? rewrite(same) : same;
    }

    private @Nullable Node asFloat(Node node) {
        if (node.type() != Type.F64) {
            return null;
        }
        if (node.isConstant()) {
            Node narrow = node.to(Op.CONVERT, Type.F32);
            return narrow.to(Op.CONVERT, Type.F64).equals(node) ? narrow : null;
        }
        if (!node.is(Op.CONVERT)) {
            return null;
        }
        Node source = node.arg(0);
        Range range = ranges.of(source);
        boolean exact = source.type() == Type.F32 || (range.min() >= -(1 << 24) && range.max() <= 1 << 24);
        return exact ? source.to(Op.CONVERT, Type.F32) : null;
    }

    /** The product that a quotient equals, if there is one. */
    public static @Nullable Node byPowerOfTwo(Node quotient) {
        Node divisor = quotient.arg(1);
        if (!divisor.isConstant() || !divisor.type().isFloat()) {
            return null;
        }
        double value = Arithmetic.toDouble(divisor.type(), divisor.immediate());
        int exponent = Math.getExponent(value);
        boolean exact = Math.abs(exponent) < Float.MAX_EXPONENT && Math.abs(value) == Math.scalb(1.0, exponent);
        return exact ? quotient.arg(0).apply(Op.MUL, Arithmetic.toBits(divisor.type(), 1 / value)) : null;
    }
}
