package dev.weft.lowering.branches;

import dev.weft.lowering.analysis.Clamp;
import dev.weft.lowering.analysis.Linear;
import dev.weft.lowering.analysis.Range;
import dev.weft.lowering.analysis.Ranges;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Finds integer minima, maxima and absolute values, however they are spelled.
 *
 * <pre>
 * x > 255 ? 255 : x &lt; 0 ? 0 : x    =>    min(max(x, 0), 255)
 * a &lt; b ? b - a : a - b            =>    abs(a - b), if that cannot overflow
 * </pre>
 */
public final class Extremes {
    private static final Map<Op, Op> SIGNED = Map.of(Op.ULT, Op.LT, Op.UMIN, Op.MIN, Op.UMAX, Op.MAX);

    private final Ranges ranges = new Ranges();

    private Extremes() {}

    public static UnaryOperator<Node> rewriter() {
        return Nodes.rewriter(new Extremes()::rewrite);
    }

    private Node rewrite(Node node) {
        if (!Ranges.isTracked(node.type())) {
            return node;
        }
        Node found =
                switch (node.op()) {
                    case UMIN, UMAX -> signed(node);
                    case SELECT -> select(signed(node.arg(0)), node.arg(1), node.arg(2));
                    case SUB -> signTrick(node, Op.XOR, node.arg(0), node.arg(1));
                    case XOR -> signTrick(node, Op.ADD, node.arg(1), node.arg(0));
                    default -> null;
                };
        return found == null ? node : found;
    }

    /** Where signs make no difference, the signed operation stands for both. */
    private Node signed(Node node) {
        Op op = SIGNED.get(node.op());
        return op != null && node.args().stream().allMatch(arg -> ranges.of(arg).isNonNegative())
                ? node.arg(0).apply(op, node.arg(1))
                : node;
    }

    /** The arms may be truncated, as they are when each arm had its own store. */
    private @Nullable Node select(Node test, Node ifTrue, Node ifFalse) {
        if (!test.is(Op.LT) && !test.is(Op.ULT)) {
            return null;
        }
        Node a = test.arg(0);
        Node b = test.arg(1);
        Type type = ifTrue.type();
        if (!Ranges.isTracked(a.type()) || a.type().bytes() < type.bytes()) {
            return null;
        }
        Node found = null;
        if (isLowPart(ifTrue, a) && isLowPart(ifFalse, b)) {
            found = a.apply(test.is(Op.LT) ? Op.MIN : Op.UMIN, b);
        } else if (isLowPart(ifTrue, b) && isLowPart(ifFalse, a)) {
            found = a.apply(test.is(Op.LT) ? Op.MAX : Op.UMAX, b);
        } else if (test.is(Op.LT)) {
            found = b.isConstant()
                    ? clamp(a, b.immediate(), ifTrue, ifFalse)
                    : a.isConstant() && a.immediate() < a.type().maxValue()
                            ? clamp(b, a.immediate() + 1, ifFalse, ifTrue)
                            : null;
            found = found != null ? found : difference(a, b, widened(ifTrue, a.type()), widened(ifFalse, a.type()));
        }
        return found == null ? null : found.to(Op.TRUNC, type);
    }

    /** {@code x < limit ? below : above}, where one arm is the bound and the other is x, perhaps clamped already. */
    private static @Nullable Node clamp(Node x, long limit, Node below, Node above) {
        Node bound = below.isConstant() ? below : above;
        Node other = below.isConstant() ? above : below;
        Node inner = isLowPart(other, x) ? x : widened(other, x.type());
        if (!bound.isConstant() || limit == x.type().minValue() || inner.type() != x.type()) {
            return null;
        }
        long value = bound.isConstant(limit) ? limit : limit - 1;
        Clamp clamp = Clamp.of(inner);
        boolean matches = inner.equals(x) || (clamp.value().equals(x) && clamp.low() <= value && value <= clamp.high());
        return matches && bound.isConstant(value) ? inner.apply(below.isConstant() ? Op.MAX : Op.MIN, value) : null;
    }

    /** {@code a < b ? b - a : a - b}, and the same with zero in one arm. */
    private @Nullable Node difference(Node a, Node b, Node ifLess, Node otherwise) {
        if (ifLess.type() != a.type() || otherwise.type() != a.type()) {
            return null;
        }
        Linear gap = Linear.of(a).minus(Linear.of(b));
        Linear less = Linear.of(ifLess);
        Linear notLess = Linear.of(otherwise);
        boolean rising = notLess.equals(gap);
        boolean falling = less.equals(gap.times(-1));
        if (rising && falling && (a.isConstant(0) || b.isConstant(0))) {
            return (b.isConstant(0) ? a : b).apply(Op.ABS);
        }
        if (!isSmall(a) || !isSmall(b)) {
            return null;
        }
        if (rising && falling) {
            return otherwise.apply(Op.ABS);
        }
        if (rising && ifLess.isConstant(0)) {
            return otherwise.apply(Op.MAX, 0);
        }
        return falling && otherwise.isConstant(0) ? ifLess.apply(Op.MAX, 0) : null;
    }

    /** {@code (x ^ sign) - sign} and {@code (x + sign) ^ sign}. */
    private static @Nullable Node signTrick(Node node, Op inner, Node combined, Node sign) {
        if (!sign.is(Op.SHR) || !sign.arg(1).isConstant(node.type().bits() - 1L) || !combined.is(inner)) {
            return null;
        }
        return combined.equals(sign.arg(0).apply(inner, sign)) ? sign.arg(0).apply(Op.ABS) : null;
    }

    private boolean isSmall(Node node) {
        Range range = ranges.of(node);
        return range.min() > node.type().minValue() / 2
                && range.max() < node.type().maxValue() / 2;
    }

    private static boolean isLowPart(Node part, Node whole) {
        return whole.to(Op.TRUNC, part.type()).equals(part);
    }

    /** A node of the wider type whose low part this is, if one is at hand; or else the node itself. */
    private static Node widened(Node node, Type type) {
        if (node.isConstant()) {
            return node.to(Op.SEXT, type);
        }
        return node.is(Op.TRUNC) && node.arg(0).type() == type ? node.arg(0) : node;
    }
}
