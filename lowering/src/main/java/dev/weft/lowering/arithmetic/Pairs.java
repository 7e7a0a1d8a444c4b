package dev.weft.lowering.arithmetic;

import dev.weft.lowering.analysis.Linear;
import dev.weft.lowering.analysis.Range;
import dev.weft.lowering.analysis.Ranges;
import dev.weft.lowering.analysis.Widths;
import dev.weft.lowering.carried.Result;
import dev.weft.lowering.carried.Result.Reduction;
import dev.weft.lowering.carried.Result.Total;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.lanes.Lanes;
import dev.weft.lowering.stream.Body;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Turns a sum of products of bytes or shorts into PAIR_MADDs, each of which widens, multiplies and adds two terms. The
 * byte form saturates, so a large weight is shared between two pairs.
 *
 * <pre>
 * 77*r + 150*g + 29*b    =>    pair_madd((r, g), (77, 51)) + pair_madd((g, b), (99, 29))
 * </pre>
 */
public final class Pairs {
    /** The weights of one sign in a pair of bytes may add up to this, since 128 * 255 fits a short. */
    private static final int BYTE_PAIR_CAPACITY = 128;

    private record Product(Node value, Node weight) {}

    private final Lanes lanes;
    private final Ranges ranges = new Ranges();
    private final Widths widths = new Widths();

    private Pairs(Lanes lanes) {
        this.lanes = lanes;
    }

    public static Body run(Body body, Lanes lanes) {
        Pairs pairs = new Pairs(lanes);
        List<Node> nodes = Nodes.reachable(body.roots(), node -> !node.isInvariant());
        Set<Node> whole = wholeSums(body, nodes);
        Set<Node> summed = new HashSet<>();
        for (Result result : body.results()) {
            if (result instanceof Reduction(Op op, Node _, Node term) && op == Op.ADD) {
                summed.add(term);
            } else if (result instanceof Total(Op op, Node _, List<Node> terms) && op == Op.ADD) {
                summed.addAll(terms);
            }
        }
        Map<Node, Node> rewritten = new HashMap<>();
        for (Node node : nodes) {
            Node rebuilt = node.withArgs(node.args().stream()
                    .map(arg -> rewritten.getOrDefault(arg, arg))
                    .toList());
            rewritten.put(node, whole.contains(node) ? pairs.rewrite(rebuilt, summed.contains(node)) : rebuilt);
        }
        return body.map(node -> rewritten.getOrDefault(node, node));
    }

    /** The nodes that are not just a part of one larger sum, and of which more than the low byte is used. */
    private static Set<Node> wholeSums(Body body, List<Node> nodes) {
        Set<Node> whole = new HashSet<>(body.roots());
        Set<Node> used = new HashSet<>();
        for (Node node : nodes) {
            boolean keepsOneByte = node.is(Op.TRUNC) && node.type() == Type.I8;
            for (Node arg : node.args()) {
                if ((!isSum(node) && !keepsOneByte)
                        || (!used.add(arg) && arg.args().stream().noneMatch(Node::isConstant))) {
                    whole.add(arg);
                }
            }
        }
        return whole;
    }

    private static boolean isSum(Node node) {
        return (node.is(Op.ADD) || node.is(Op.SUB) || node.is(Op.MUL)) && node.type() == Type.I32;
    }

    /** A sum that is reduced ends in 32-bit lanes anyway, so it is rewritten even if it would fit 16 bits. */
    private Node rewrite(Node node, boolean isReduced) {
        if (!isSum(node) || node.isInvariant()) {
            return node;
        }
        Linear sum = Linear.of(node);
        Node found = allows(Type.I16) ? ofBytes(sum, ranges.of(node)) : null;
        found = found == null && allows(Type.I32) ? ofShorts(sum, isReduced) : found;
        return found == null ? node : found;
    }

    private boolean allows(Type lane) {
        return lane.bytes() >= lanes.minBytes() && lanes.supports(Op.PAIR_MADD, lane);
    }

    private @Nullable Node ofBytes(Linear sum, Range range) {
        Linear bytes = sum.keeping(term -> isNarrow(term, Type.I8, false)).withConstant(0);
        boolean signed = !range.isNonNegative();
        if (bytes.terms().size() < 2 || !range.fits(Type.I16, signed)) {
            return null;
        }
        Deque<Node> waiting = new ArrayDeque<>(inMemoryOrder(bytes.terms().keySet()));
        Map<Node, Long> weights = new HashMap<>(bytes.terms());
        Node total = sum.minus(bytes).toNode().to(Op.TRUNC, Type.I16);
        while (waiting.size() >= 2) {
            Node first = waiting.pop();
            Node second = waiting.getFirst();
            long firstWeight = weights.getOrDefault(first, 0L);
            long wanted = weights.getOrDefault(second, 0L);
            long secondWeight = Math.clamp(
                    wanted,
                    -BYTE_PAIR_CAPACITY - Math.max(Math.min(firstWeight, 0), -BYTE_PAIR_CAPACITY),
                    Math.min(Byte.MAX_VALUE, BYTE_PAIR_CAPACITY - Math.clamp(firstWeight, 0, BYTE_PAIR_CAPACITY)));
            if (firstWeight != (byte) firstWeight) {
                return null;
            }
            weights.put(second, wanted - secondWeight);
            if (wanted == secondWeight) {
                waiting.pop();
            }
            Node pair = pair(
                    new Product(first, first.constant(firstWeight)),
                    new Product(second, first.constant(secondWeight)),
                    Type.I8);
            total = total.apply(Op.ADD, pair);
        }
        for (Node odd : waiting) {
            total = total.apply(Op.ADD, odd.to(Op.TRUNC, Type.I16).apply(Op.MUL, weights.getOrDefault(odd, 0L)));
        }
        return Lanes.resize(total, sum.type(), signed);
    }

    private @Nullable Node ofShorts(Linear sum, boolean isReduced) {
        List<Product> products = new ArrayList<>();
        Set<Node> taken = new HashSet<>();
        for (Node term : inMemoryOrder(sum.terms().keySet())) {
            long factor = sum.factorOf(term);
            Product product = term.is(Op.MUL) && factor == 1
                    ? new Product(term.arg(0), term.arg(1))
                    : new Product(term, term.constant(factor));
            if (!term.isInvariant() && isShort(product.value()) && isShort(product.weight())) {
                products.add(product);
                taken.add(term);
            }
        }
        // A term that has neither a weight nor a partner needs only an extension.
        if (products.size() % 2 == 1 && products.getLast().weight().isConstant(1)) {
            taken.remove(products.removeLast().value());
        }
        Range range = ranges.of(sum.toNode());
        if (products.isEmpty() || (!isReduced && range.fits(Type.I16, !range.isNonNegative()))) {
            return null;
        }
        Node total = sum.keeping(term -> !taken.contains(term)).toNode();
        Product none = new Product(total.constant(0), total.constant(0));
        for (int i = 0; i < products.size(); i += 2) {
            total = total.apply(
                    Op.ADD, pair(products.get(i), i + 1 < products.size() ? products.get(i + 1) : none, Type.I16));
        }
        return total;
    }

    private boolean isShort(Node node) {
        return ranges.fits(node, Type.I16, true) && widths.of(node) <= Type.I16.bytes();
    }

    private boolean isNarrow(Node node, Type type, boolean signed) {
        return !node.isInvariant() && ranges.fits(node, type, signed) && widths.of(node) <= type.bytes();
    }

    private static Node pair(Product low, Product high, Type half) {
        return join(low.value(), high.value(), half).apply(Op.PAIR_MADD, join(low.weight(), high.weight(), half));
    }

    private static Node join(Node low, Node high, Type half) {
        return low.graph()
                .concat(IntStream.range(0, 2 * half.bytes())
                        .mapToObj(i -> (i < half.bytes() ? low : high).byteAt(i % half.bytes()))
                        .toList());
    }

    /** Neighbours in memory make pairs that need no shuffle. */
    private static List<Node> inMemoryOrder(Collection<Node> terms) {
        return terms.stream().sorted(Comparator.comparingLong(Pairs::address)).toList();
    }

    private static long address(Node term) {
        Node source = term;
        long offset = 0;
        while (!source.args().isEmpty()) {
            offset += source.is(Op.BYTE) ? source.immediate() : 0;
            source = source.arg(0);
        }
        return source.is(Op.MEMBER) ? source.immediate() + offset : Long.MAX_VALUE;
    }
}
