package dev.weft.lowering.straight;

import dev.weft.lowering.analysis.Ranges;
import dev.weft.lowering.ir.Graph;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.straight.Bits.Bit;
import dev.weft.lowering.straight.Bits.Read;
import dev.weft.lowering.stream.Body;
import dev.weft.lowering.target.Target;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A packer makes each word from a different number of fields, so no two words are alike. This finds that its stores are
 * one run of fields, in either bit order, and joins neighbours level by level, in lanes that double in size.
 *
 * <pre>
 * out[0] = a | b &lt;&lt; 5 | c &lt;&lt; 10 | d &lt;&lt; 15 | ...    =>    (a | b &lt;&lt; 5, c | d &lt;&lt; 5, ...), then those in pairs
 * </pre>
 *
 * A packer that does not mask its fields gets a guard that they fit.
 */
public final class BitPacking {
    private static final int FEWEST_FIELDS = 8;

    private final Graph graph;
    private final Target target;

    private BitPacking(Graph graph, Target target) {
        this.graph = graph;
        this.target = target;
    }

    public static Body run(Body body, Target target) {
        List<Body.Store> stores = body.stores().stream()
                .sorted(Comparator.comparingInt(Body.Store::offset))
                .toList();
        if (!body.runsOnce()
                || stores.isEmpty()
                || !stores.stream().allMatch(store -> isWord(store, stores.getFirst()))) {
            return body;
        }
        List<Node> words = stores.stream().map(Body.Store::value).toList();
        Set<Node> sources = sources(words);
        int bits = words.size() * words.getFirst().type().bits();
        int width = bits / Math.max(1, sources.size());
        if (sources.size() < FEWEST_FIELDS
                || width * sources.size() != bits
                || width >= Integer.SIZE
                || width % Byte.SIZE == 0
                || !sources.stream()
                        .allMatch(
                                source -> !source.isInvariant() && source.type().bits() > width)) {
            return body;
        }
        BitPacking pass = new BitPacking(body.graph(), target);
        Bits exact = new Bits(node -> sources.contains(node) ? node.type().bits() : 0);
        Bits ifTheyFit = new Bits(node -> sources.contains(node) ? width : 0);
        for (Bits view : List.of(exact, ifTheyFit)) {
            for (List<Node> order : List.of(words, words.reversed())) {
                Optional<List<Node>> fields = fields(order, view, width);
                if (fields.isPresent()) {
                    Map<Node, Node> packed = pass.pack(fields.get(), width, view.equals(exact), order);
                    Body result = body.withStores(body.stores().stream()
                            .map(store -> store.withValue(packed.getOrDefault(store.value(), store.value())))
                            .toList());
                    return view.equals(exact) ? result : result.withLaneGuard(allFit(sources, width));
                }
            }
        }
        return body;
    }

    private static boolean isWord(Body.Store store, Body.Store first) {
        return store.stream() == first.stream()
                && store.mask().isConstant(1)
                && store.value().type() == first.value().type()
                && Ranges.isTracked(store.value().type());
    }

    /** What is shifted, masked and joined to make the words. */
    private static Set<Node> sources(List<Node> words) {
        return Stream.concat(
                        words.stream(),
                        Nodes.reachable(words, BitPacking::movesBits).stream().flatMap(node -> node.args().stream()))
                .filter(node -> !node.isConstant() && !movesBits(node))
                .collect(Collectors.toSet());
    }

    private static boolean movesBits(Node node) {
        return !node.isInvariant()
                && node.args().stream().allMatch(arg -> Ranges.isTracked(arg.type()))
                && switch (node.op()) {
                    case TRUNC, ZEXT, SEXT, BYTE, CONCAT, OR -> true;
                    case SHL, SHR, USHR, AND -> node.arg(1).isConstant();
                    case ADD, XOR ->
                        node.args().stream().anyMatch(arg -> (arg.is(Op.SHL) || arg.is(node.op())) && movesBits(arg));
                    default -> false;
                };
    }

    /** The sources whose low bits make up some words, if that is all that the words hold. */
    private static Optional<List<Node>> fields(List<Node> words, Bits view, int width) {
        List<Bit> bits = words.stream().flatMap(word -> view.of(word).stream()).toList();
        List<Node> fields = new ArrayList<>();
        for (int i = 0; i < bits.size(); i++) {
            if (i % width == 0 && bits.get(i) instanceof Read first) {
                fields.add(first.source());
            }
            if (fields.size() <= i / width || !bits.get(i).equals(new Read(fields.getLast(), i % width))) {
                return Optional.empty();
            }
        }
        return Optional.of(fields);
    }

    private static Node allFit(Set<Node> sources, int width) {
        Type widest = Collections.max(
                        sources, Comparator.comparingInt(node -> node.type().bytes()))
                .type();
        List<Node> terms = sources.stream()
                .sorted(new Positions().thenComparingInt(Node::id))
                .map(source -> source.to(Op.ZEXT, widest))
                .toList();
        Node any = Trees.tree(Op.OR, terms).apply(Op.AND, -1L << width);
        return (widest == Type.I64
                        ? any.to(Op.TRUNC, Type.I32)
                                .apply(Op.OR, any.apply(Op.USHR, Integer.SIZE).to(Op.TRUNC, Type.I32))
                        : any)
                .apply(Op.EQ, 0);
    }

    /** The new value of each word. */
    private Map<Node, Node> pack(List<Node> fields, int fieldWidth, boolean masks, List<Node> words) {
        Type lane = Type.integer(fieldWidth <= Byte.SIZE ? 1 : fieldWidth <= Short.SIZE ? 2 : 4);
        List<Node> pieces = fields.stream()
                .map(field -> field.to(Op.TRUNC, lane).apply(Op.AND, masks ? lowBits(fieldWidth) : -1))
                .toList();
        int width = fieldWidth;
        while (width % Byte.SIZE != 0
                && pieces.size() % 2 == 0
                && pieces.getFirst().type() != Type.I64
                && (width < Byte.SIZE
                        || fitsWhenShifted(
                                2 * width, 2 * pieces.getFirst().type().bits()))) {
            pieces = joinPairs(pieces, width);
            width *= 2;
        }
        return width < Byte.SIZE ? Map.of() : place(pieces, width, words);
    }

    /** Whether a piece still fits its lane when it starts in the middle of a byte. */
    private static boolean fitsWhenShifted(int width, int laneBits) {
        return width + Byte.SIZE - Math.min(Byte.SIZE, Integer.lowestOneBit(width)) <= laneBits;
    }

    private List<Node> joinPairs(List<Node> pieces, int width) {
        List<Node> pairs = new ArrayList<>();
        int half = pieces.getFirst().type().bits();
        for (int i = 0; i < pieces.size(); i += 2) {
            Node both = graph.concat(
                    pieces.subList(i, i + 2).stream().flatMap(BitPacking::bytes).toList());
            boolean multiplies =
                    both.type() != Type.I64 && width < half - 1 && target.supports(Op.PAIR_MADD, both.type());
            pairs.add(
                    multiplies
                            ? both.apply(Op.PAIR_MADD, 1 + (1L << (half + width)))
                            : both.apply(Op.AND, lowBits(width))
                                    .apply(Op.OR, both.apply(Op.USHR, half).apply(Op.SHL, width)));
        }
        return pairs;
    }

    /** Only neighbours share a byte, so the even pieces make one shuffle and the odd ones another. */
    private Map<Node, Node> place(List<Node> pieces, int width, List<Node> words) {
        int size = words.getFirst().type().bytes();
        boolean isAligned = width % Byte.SIZE == 0;
        Type lane = fitsWhenShifted(width, pieces.getFirst().type().bits())
                ? pieces.getFirst().type()
                : Type.I64;
        List<List<Node>> layers = Stream.<List<Node>>generate(
                        () -> new ArrayList<>(Collections.nCopies(size * words.size(), graph.constant(Type.I8, 0))))
                .limit(2)
                .toList();
        for (int i = 0; i < pieces.size(); i++) {
            int start = i * width;
            Node shifted = pieces.get(i).to(Op.ZEXT, lane).apply(Op.SHL, start % Byte.SIZE);
            for (int at = start / Byte.SIZE; at * Byte.SIZE < start + width; at++) {
                layers.get(isAligned ? 0 : i % 2).set(at, shifted.byteAt(at - start / Byte.SIZE));
            }
        }
        Map<Node, Node> packed = new HashMap<>();
        for (int i = 0; i < words.size(); i++) {
            Node even = graph.concat(layers.getFirst().subList(i * size, (i + 1) * size));
            Node odd = graph.concat(layers.getLast().subList(i * size, (i + 1) * size));
            packed.put(words.get(i), even.apply(Op.OR, odd));
        }
        return packed;
    }

    private static Stream<Node> bytes(Node node) {
        return IntStream.range(0, node.type().bytes()).mapToObj(node::byteAt);
    }

    private static long lowBits(int count) {
        return (1L << count) - 1;
    }
}
