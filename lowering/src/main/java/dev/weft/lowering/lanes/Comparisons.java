package dev.weft.lowering.lanes;

import dev.weft.lowering.analysis.Range;
import dev.weft.lowering.analysis.Ranges;
import dev.weft.lowering.analysis.Widths;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.stream.Body;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Prepares comparisons for narrow lanes.
 *
 * <pre>
 * c >= 'a' &amp;&amp; c &lt;= 'z'    =>    (byte) (c + 31) &lt; -102
 * limit &lt; (s &amp; 255)        =>    clamp(limit, 0, 255) &lt; (s &amp; 255) || limit &lt; 0
 * </pre>
 */
public final class Comparisons {
    /** {@code low <= value && value <= high}, or its negation. */
    private record Interval(Node value, long low, long high, boolean inside) {
        Interval negated() {
            return new Interval(value, low, high, !inside);
        }
    }

    private final Lanes lanes;
    private final Ranges ranges = new Ranges();
    private final Widths widths = new Widths();
    /** The meaning of each range test that was made here, so that a further bound can join it. */
    private final Map<Node, Interval> made = new HashMap<>();

    private Comparisons(Lanes lanes) {
        this.lanes = lanes;
    }

    public static Body run(Body body, Lanes lanes) {
        return body.map(Nodes.rewriter(new Comparisons(lanes)::rewrite));
    }

    private Node rewrite(Node node) {
        if (node.type() != Type.BOOL || node.isInvariant() || made.containsKey(node)) {
            return node;
        }
        Interval interval = node.is(Op.AND) || node.is(Op.OR) ? intersection(node) : intervalOf(node);
        if (interval != null) {
            return test(interval, node);
        }
        boolean integers =
                node.op().isComparison() && Ranges.isTracked(node.arg(0).type());
        return integers && !node.is(Op.ULT) ? againstInvariant(node) : node;
    }

    private @Nullable Interval intersection(Node both) {
        boolean isOr = both.is(Op.OR);
        Interval a = inside(intervalOf(both.arg(0)), isOr);
        Interval b = inside(intervalOf(both.arg(1)), isOr);
        if (a == null || b == null || !a.value().equals(b.value())) {
            return null;
        }
        return new Interval(a.value(), Math.max(a.low(), b.low()), Math.min(a.high(), b.high()), !isOr);
    }

    /** The test, or else its negation, as the inside of an interval. */
    private @Nullable Interval inside(@Nullable Interval test, boolean negate) {
        if (test == null) {
            return null;
        }
        Interval wanted = negate ? test.negated() : test;
        Range range = ranges.of(test.value());
        if (wanted.inside()) {
            return wanted;
        }
        if (test.low() <= range.min() && test.high() < range.max()) {
            return new Interval(test.value(), test.high() + 1, range.max(), true);
        }
        return test.high() >= range.max() && test.low() > range.min()
                ? new Interval(test.value(), range.min(), test.low() - 1, true)
                : null;
    }

    private @Nullable Interval intervalOf(Node test) {
        if (made.containsKey(test)) {
            return made.get(test);
        }
        if (test.is(Op.NOT)) {
            Interval inner = intervalOf(test.arg(0));
            return inner == null ? null : inner.negated();
        }
        if ((!test.is(Op.LT) && !test.is(Op.ULT))
                || !Ranges.isTracked(test.arg(0).type())) {
            return null;
        }
        boolean below = test.arg(1).isConstant();
        Node x = test.arg(below ? 0 : 1);
        Node bound = test.arg(below ? 1 : 0);
        long limit = bound.immediate();
        if (!bound.isConstant() || x.type() == Type.I64) {
            return null;
        }
        long high = below ? limit - 1 : limit;
        if (test.is(Op.LT)) {
            return new Interval(x, x.type().minValue(), high, below);
        }
        long offset = x.is(Op.ADD) && x.arg(1).isConstant() ? x.arg(1).immediate() : 0;
        boolean wraps =
                limit < 0 || x.type().wrap(-offset) != -offset || x.type().wrap(high - offset) != high - offset;
        return wraps ? null : new Interval(offset == 0 ? x : x.arg(0), -offset, high - offset, below);
    }

    private Node test(Interval interval, Node original) {
        Node x = interval.value();
        Range range = ranges.of(x);
        long low = Math.max(interval.low(), range.min());
        long high = Math.min(interval.high(), range.max());
        if (low > high || (low == range.min() && high == range.max())) {
            return x.graph().bool(low <= high == interval.inside());
        }
        if (low == range.min()) {
            return interval.inside()
                    ? x.apply(Op.LT, high + 1)
                    : x.constant(high).apply(Op.LT, x);
        }
        if (high == range.max()) {
            return interval.inside() ? x.constant(low - 1).apply(Op.LT, x) : x.apply(Op.LT, low);
        }
        for (Type lane : lanes.types()) {
            if (lane.bytes() >= widths.of(x) && lane != Type.I64 && range.max() - range.min() <= lane.unsigned(-1)) {
                // The interval moves to the bottom of the signed range, since every target compares signed lanes.
                Node moved = Lanes.resize(x, lane, true).apply(Op.ADD, lane.minValue() - low);
                Node top = moved.constant(lane.minValue() + high - low);
                Node test = interval.inside() ? moved.apply(Op.LT, top.apply(Op.ADD, 1)) : top.apply(Op.LT, moved);
                made.put(test, interval);
                return test;
            }
        }
        return original;
    }

    /** Beyond the data's range, every value of an invariant compares alike, so it can be clamped to a narrow lane. */
    private Node againstInvariant(Node test) {
        boolean first = test.arg(0).isInvariant();
        Node invariant = test.arg(first ? 0 : 1);
        Node x = test.arg(first ? 1 : 0);
        Range range = ranges.of(x);
        boolean signed = !range.isNonNegative();
        Optional<Type> narrow = lanes.narrowerThan(x.type()).stream()
                .filter(lane -> lane.bytes() >= widths.of(x) && range.fits(lane, signed))
                .findFirst();
        if (!invariant.isInvariant() || narrow.isEmpty() || ranges.fits(invariant, narrow.get(), signed)) {
            return test;
        }
        Type lane = narrow.get();
        long min = signed ? lane.minValue() : 0;
        long max = signed ? lane.maxValue() : lane.unsigned(-1);
        Node clamped = invariant.apply(Op.MAX, min).apply(Op.MIN, max);
        if (test.is(Op.EQ)) {
            Node equal = x.apply(Op.EQ, clamped);
            return range.min() > min && range.max() < max
                    ? equal
                    : equal.apply(Op.AND, invariant.apply(Op.EQ, clamped));
        }
        if (first) {
            Node less = clamped.apply(Op.LT, x);
            return range.min() > min ? less : less.apply(Op.OR, invariant.apply(Op.LT, min));
        }
        Node less = x.apply(Op.LT, clamped);
        return range.max() < max ? less : less.apply(Op.OR, x.constant(max).apply(Op.LT, invariant));
    }
}
