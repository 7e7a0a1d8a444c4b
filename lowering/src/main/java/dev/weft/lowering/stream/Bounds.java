package dev.weft.lowering.stream;

import dev.weft.lowering.analysis.Linear;
import dev.weft.lowering.analysis.Ranges;
import dev.weft.lowering.ir.Op;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Bounds guards, merged. Of indices that differ by constants, only the lowest need be tested against zero, and only the
 * highest against each length.
 *
 * <pre>
 * p &lt;u n,  p+1 &lt;u n,  p+2 &lt;u n,  p+1 &lt;u m    =>    0 &lt;= p,  p+2 &lt; n,  p+1 &lt; m
 * </pre>
 */
final class Bounds {
    /** Indices are merged only within 2 to this power of each other, so that none between two can have wrapped. */
    private static final int SPAN_BITS = 24;

    /** {@code 0 <= index}, and {@code index < length} if there is one. */
    private record Bound(Linear index, @Nullable Linear length) {}

    private record Key(Linear terms, long span) {}

    private static final class Family {
        long lowest = Long.MAX_VALUE;
        long highest = Long.MIN_VALUE;
        final Map<Linear, Long> highestBelow = new HashMap<>();
    }

    private final Map<Key, Family> families = new HashMap<>();
    private final Ranges ranges = new Ranges();

    Bounds(List<Comparison> comparisons) {
        comparisons.forEach(this::add);
        // A signed test counts as a bound only once its index is known to be bounded below.
        comparisons.stream().filter(comparison -> comparison.op() == Op.LT).forEach(this::add);
    }

    /** Comparisons that imply this one, and are the same for all that it was merged with. */
    List<Comparison> merge(Comparison comparison) {
        Bound bound = boundOf(comparison);
        if (bound == null) {
            return List.of(comparison);
        }
        Family family = Objects.requireNonNull(families.get(keyOf(bound.index())));
        List<Comparison> merged =
                new ArrayList<>(List.of(nonNegative(bound.index().withConstant(family.lowest))));
        Linear length = bound.length();
        if (length == null) {
            if (!family.highestBelow.containsValue(family.highest)) {
                merged.add(nonNegative(bound.index().withConstant(family.highest)));
            }
            return merged;
        }
        long highest = Objects.requireNonNull(family.highestBelow.get(length));
        if (highest != family.lowest && !ranges.of(length.toNode()).isNonNegative()) {
            merged.add(nonNegative(length));
        }
        merged.add(new Comparison(
                highest == family.lowest ? Op.LT : Op.ULT, true, bound.index().withConstant(highest), length));
        return merged;
    }

    /** The rooms of a merged comparison, but for those that the other end of its family has less of. */
    List<Comparison.Room> rooms(Comparison merged) {
        Bound bound = boundOf(merged);
        Family family = bound == null ? null : families.get(keyOf(bound.index()));
        if (bound == null || family == null) {
            return merged.rooms();
        }
        boolean rising = bound.index().slope() > 0;
        long offset = bound.index().constant();
        boolean leads = bound.length() != null
                ? rising
                : rising
                        ? offset == family.highest && !family.highestBelow.containsValue(offset)
                        : offset == family.lowest;
        return leads ? merged.rooms() : List.of();
    }

    private void add(Comparison comparison) {
        Bound bound = boundOf(comparison);
        if (bound == null) {
            return;
        }
        Family family = families.computeIfAbsent(keyOf(bound.index()), _ -> new Family());
        long offset = bound.index().constant();
        family.lowest = Math.min(family.lowest, offset);
        family.highest = Math.max(family.highest, offset);
        if (bound.length() != null) {
            family.highestBelow.merge(bound.length(), offset, Math::max);
        }
    }

    private @Nullable Bound boundOf(Comparison comparison) {
        Linear left = comparison.left();
        Linear right = comparison.right();
        if (comparison.op() == Op.LT && !comparison.holds()) {
            return right.terms().isEmpty() && right.constant() == 0 ? new Bound(left, null) : null;
        }
        boolean isIndex = comparison.op() == Op.ULT
                ? !right.terms().isEmpty() || right.constant() >= 0
                : comparison.op() == Op.LT && !left.terms().isEmpty() && families.containsKey(keyOf(left));
        return isIndex && comparison.holds() && right.slope() == 0 ? new Bound(left, right) : null;
    }

    private static Comparison nonNegative(Linear value) {
        return new Comparison(Op.LT, false, value, value.times(0));
    }

    private static Key keyOf(Linear index) {
        return new Key(index.withConstant(0), (index.constant() + (1L << (SPAN_BITS - 1))) >> SPAN_BITS);
    }
}
