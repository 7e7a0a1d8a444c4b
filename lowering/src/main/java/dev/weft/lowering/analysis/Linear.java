package dev.weft.lowering.analysis;

import dev.weft.lowering.ir.Graph;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * An integer as a constant plus multiples of nodes, modulo the width of its type. Two spellings of one index, such as
 * {@code 3 * (i + 1)} and {@code (i << 1) + i + 3}, have equal forms.
 *
 * @param terms each node's factor, which is never zero, in the order of the nodes' ids
 */
public record Linear(Graph graph, Type type, Map<Node, Long> terms, long constant) {
    /** A longer sum is left whole, which keeps the analysis linear in time. */
    private static final int MAX_TERMS = 32;

    public static Linear of(Node root) {
        Map<Node, Linear> forms = new HashMap<>();
        Function<Node, Linear> formOf = node -> forms.computeIfAbsent(node, Linear::term);
        for (Node node : Nodes.reachable(List.of(root), Linear::mayBeLinear)) {
            Linear form = combine(node, formOf);
            forms.put(node, form.terms.size() > MAX_TERMS ? term(node) : form);
        }
        return formOf.apply(root);
    }

    /** ITERATION as an I32 or an I64. */
    public static Node iteration(Graph graph, Type type) {
        return graph.iteration().to(Op.ZEXT, type);
    }

    public Linear plus(Linear other) {
        Map<Node, Long> sum = new HashMap<>(terms);
        other.terms.forEach((node, factor) -> sum.merge(node, factor, Long::sum));
        return with(sum, constant + other.constant);
    }

    public Linear plus(long addend) {
        return withConstant(constant + addend);
    }

    public Linear minus(Linear other) {
        return plus(other.times(-1));
    }

    public Linear times(long multiplier) {
        Map<Node, Long> product = new HashMap<>();
        terms.forEach((node, factor) -> product.put(node, factor * multiplier));
        return with(product, constant * multiplier);
    }

    public Linear withConstant(long newConstant) {
        return new Linear(graph, type, terms, type.wrap(newConstant));
    }

    /** The constant, and the terms whose nodes pass a test. */
    public Linear keeping(Predicate<Node> test) {
        Map<Node, Long> kept = new HashMap<>(terms);
        kept.keySet().removeIf(test.negate());
        return with(kept, constant);
    }

    public long factorOf(Node node) {
        return terms.getOrDefault(node, 0L);
    }

    /** Whether this changes by the same constant, perhaps zero, with every iteration. */
    public boolean isAffine() {
        return terms.keySet().stream().allMatch(node -> node.isInvariant() || isIteration(node));
    }

    /** How much an affine form grows with each iteration. */
    public long slope() {
        return terms.keySet().stream()
                .filter(Linear::isIteration)
                .mapToLong(this::factorOf)
                .sum();
    }

    /** An affine form's value in the first iteration. */
    public Linear start() {
        return keeping(Node::isInvariant);
    }

    public Node toNode() {
        Node added = graph.constant(type, 0);
        Node subtracted = added;
        for (Map.Entry<Node, Long> term : terms.entrySet()) {
            if (term.getValue() > 0) {
                added = added.apply(Op.ADD, term.getKey().apply(Op.MUL, term.getValue()));
            } else {
                subtracted = subtracted.apply(Op.ADD, term.getKey().apply(Op.MUL, -term.getValue()));
            }
        }
        return added.isConstant()
                ? added.apply(Op.ADD, constant).apply(Op.SUB, subtracted)
                : added.apply(Op.SUB, subtracted).apply(Op.ADD, constant);
    }

    private static boolean isIteration(Node node) {
        return node.is(Op.ITERATION) || (node.is(Op.ZEXT) && node.arg(0).is(Op.ITERATION));
    }

    private static boolean mayBeLinear(Node node) {
        return node.type().isInteger()
                && switch (node.op()) {
                    case ADD, SUB, NEG, NOT -> true;
                    case MUL, SHL, OR, XOR -> node.arg(1).isConstant();
                    case TRUNC -> node.type() == Type.I32 && node.arg(0).type() == Type.I64;
                    default -> false;
                };
    }

    private static Linear term(Node node) {
        return node.isConstant()
                ? new Linear(node.graph(), node.type(), Map.of(), node.immediate())
                : new Linear(node.graph(), node.type(), Map.of(node, 1L), 0);
    }

    private static Linear combine(Node node, Function<Node, Linear> formOf) {
        Linear x = formOf.apply(node.arg(0));
        return switch (node.op()) {
            case ADD -> x.plus(formOf.apply(node.arg(1)));
            case SUB -> x.minus(formOf.apply(node.arg(1)));
            case NEG -> x.times(-1);
            case NOT -> x.times(-1).plus(-1);
            case MUL -> x.times(node.arg(1).immediate());
            case SHL -> x.times(1L << node.arg(1).immediate());
            case TRUNC -> x.truncated();
            default -> x.withLowBits(node);
        };
    }

    private Linear truncated() {
        Linear sum = term(graph.constant(Type.I32, constant));
        for (Map.Entry<Node, Long> term : terms.entrySet()) {
            Node low = term.getKey().to(Op.TRUNC, Type.I32);
            sum = sum.plus((low.is(Op.TRUNC) ? term(low) : of(low)).times(term.getValue()));
        }
        return sum;
    }

    /** An OR or XOR that touches only bits below every term, as in {@code 2 * i | 1}, changes only the constant. */
    private Linear withLowBits(Node node) {
        long bits = node.arg(1).immediate();
        if (bits < 0 || terms.values().stream().anyMatch(factor -> Long.lowestOneBit(factor) <= bits)) {
            return term(node);
        }
        return withConstant(node.is(Op.OR) ? constant | bits : constant ^ bits);
    }

    private Linear with(Map<Node, Long> newTerms, long newConstant) {
        Map<Node, Long> sorted = new TreeMap<>(Comparator.comparingInt(Node::id));
        newTerms.forEach((node, factor) -> {
            if (type.wrap(factor) != 0) {
                sorted.put(node, type.wrap(factor));
            }
        });
        return new Linear(graph, type, Collections.unmodifiableMap(sorted), type.wrap(newConstant));
    }
}
