package dev.weft.lowering.carried;

import dev.weft.lowering.analysis.Range;
import dev.weft.lowering.analysis.Ranges;
import dev.weft.lowering.carried.Result.Polynomial;
import dev.weft.lowering.carried.Result.SumOfSums;
import dev.weft.lowering.carried.Result.Term;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Sums that take a remainder in each iteration. If they start in range and no addition can overflow or go below zero,
 * they are congruent to the true sums, which 64 bits hold.
 *
 * <pre>
 * a = (a + x) % 65521;    a += x; if (a >= 65521) a -= 65521;    =>    a + x in a long, and one remainder after the loop
 * </pre>
 *
 * @param variable the type of the variable
 */
record Remainders(long modulus, Type variable) implements Ring {
    /** A kernel runs no more than this between two safepoints, after each of which the sums are in range again. */
    static final int MOST_ITERATIONS = 1 << 15;

    /** The limit on what one iteration adds up, so that no weight of a term can overflow. */
    private static final long LARGEST_UPDATE = 1L << 48;

    /** A node that is at least 0 and at most {@code max}, and a congruent one that is at most {@code uncutMax}. */
    private record Bounded(long max, Node uncut, long uncutMax) {}

    static Optional<Ring> of(Node next) {
        long modulus = modulusOf(Wrapping.of(next).core());
        return modulus > 1 && modulus < LARGEST_UPDATE
                ? Optional.of(new Remainders(modulus, next.type()))
                : Optional.empty();
    }

    /** The constant of a remainder or of a conditional subtraction; or 0. */
    private static long modulusOf(Node node) {
        if (node.is(Op.REM) && node.arg(1).isConstant()) {
            return node.arg(1).immediate();
        }
        if (!node.is(Op.SELECT) || !node.arg(0).is(Op.LT) || node.arg(0).arg(0).type() != node.type()) {
            return 0;
        }
        Node test = node.arg(0);
        boolean keptIfTrue = test.arg(1).isConstant();
        Node limit = test.arg(keptIfTrue ? 1 : 0);
        Node dividend = dividendOf(node);
        long modulus = limit.immediate() + (keptIfTrue ? 0 : 1);
        boolean subtracts = limit.isConstant()
                && node.arg(keptIfTrue ? 1 : 2).equals(dividend)
                && node.arg(keptIfTrue ? 2 : 1).equals(dividend.apply(Op.SUB, modulus));
        return subtracts ? modulus : 0;
    }

    private static Node dividendOf(Node node) {
        Node first = node.arg(0);
        return node.is(Op.REM) ? first : first.arg(first.arg(1).isConstant() ? 0 : 1);
    }

    @Override
    public Type type() {
        return Type.I64;
    }

    /** What the proof assumes of a variable's first value. */
    Node isInRange(Node initial) {
        return initial.apply(Op.ULT, modulus);
    }

    @Override
    public Optional<Node> uncut(Node next, Set<Node> states) {
        Set<Node> dependents = Ring.dependents(next, states);
        Map<Node, Bounded> known = new HashMap<>();
        Ranges ranges = new Ranges();
        Function<Node, Optional<Bounded>> operand = node -> dependents.contains(node)
                ? Optional.ofNullable(known.get(node))
                : Optional.of(ranges.of(node))
                        .filter(range -> range.isNonNegative() && range.max() < LARGEST_UPDATE)
                        .map(range -> new Bounded(range.max(), widen(node), range.max()));
        for (Node node : dependents) {
            if (Ranges.isTracked(node.type())) {
                (states.contains(node)
                                ? Optional.of(new Bounded(modulus - 1, widen(node), modulus - 1))
                                : follow(node, operand))
                        .filter(bounded ->
                                bounded.max() < node.type().maxValue() && bounded.uncutMax() < LARGEST_UPDATE)
                        .ifPresent(bounded -> known.put(node, bounded));
            }
        }
        return Optional.ofNullable(known.get(next))
                .filter(last -> last.max() < modulus)
                .map(Bounded::uncut);
    }

    private Optional<Bounded> follow(Node node, Function<Node, Optional<Bounded>> operand) {
        if (modulusOf(node) == modulus) {
            return operand.apply(dividendOf(node))
                    .filter(dividend -> node.is(Op.REM) || dividend.max() < 2 * modulus)
                    .map(dividend -> new Bounded(modulus - 1, dividend.uncut(), dividend.uncutMax()));
        }
        Optional<Bounded> first = node.is(Op.SELECT) ? Optional.empty() : operand.apply(node.arg(0));
        return switch (node.op()) {
            case TRUNC, ZEXT, SEXT -> first;
            case AND ->
                first.filter(a -> node.arg(1).isConstant()
                        && (Range.upTo(a.max()) & ~node.arg(1).immediate()) == 0);
            case ADD ->
                first.flatMap(a -> operand.apply(node.arg(1))
                        .map(b -> new Bounded(
                                a.max() + b.max(), a.uncut().apply(Op.ADD, b.uncut()), a.uncutMax() + b.uncutMax())));
            default -> Optional.empty();
        };
    }

    /** Whether a kernel's result is sure to be the true sum. */
    boolean holds(Result sum) {
        return largest(sum) < (double) Long.MAX_VALUE * 0.99;
    }

    private double largest(Result result) {
        return switch (result) {
            case Polynomial sum when sum.factor() == 1 -> modulus + MOST_ITERATIONS * largest(sum.terms());
            case SumOfSums sums ->
                modulus + MOST_ITERATIONS * (largest(sums.terms()) + sums.weight() * largest(sums.sum()));
            default -> Double.POSITIVE_INFINITY;
        };
    }

    /** A term may have been taken apart, and so be negative. */
    private static double largest(List<Term> terms) {
        Ranges ranges = new Ranges();
        return terms.stream()
                .mapToDouble(term -> {
                    Range range = ranges.of(term.node());
                    return Math.abs((double) term.weight()) * Math.max((double) range.max(), -(double) range.min());
                })
                .sum();
    }

    @Override
    public Node cut(Node total) {
        return total.apply(Op.REM, modulus).to(Op.TRUNC, variable);
    }
}
