package dev.weft.intrinsics.ghash;

import dev.weft.intrinsics.bits.BitForm.InputByte;
import dev.weft.intrinsics.bits.BitForms;
import dev.weft.lowering.ir.Graph;
import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Loop.Carried;
import dev.weft.lowering.ir.Loop.Guard;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.target.Target;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * GHASH is written bit by bit, with integer multiplications, or with tables of its key's multiples, and each way takes
 * a hundred cycles or more for a block. This pass proves that a loop computes it, and says so in two nodes, which
 * {@link GhashFolds} can fold.
 *
 * <pre>
 * before   y[0] ^= in[i]; ...; z = T[y[15]]; z = z * x^8 ^ T[y[14]]; ...; y[0] = z &gt;&gt;&gt; 120; ...
 * after    first, last = ghash(first, last, T[128], in[i], ...); y[0] = first &gt;&gt;&gt; 56; ...; T is checked on entry
 * </pre>
 */
public final class GhashLoops {
    /** More scalar operations than this, to get the key and check it, would outweigh most messages. */
    private static final int MOST_KEY_NODES = 6000;

    private GhashLoops() {}

    public static Loop recognize(Loop loop, Target target) {
        if (target.widestFor(Op.CRC) == 0 || target.finishesEveryTrip()) {
            return loop;
        }
        return HashState.candidatesIn(loop).stream()
                .flatMap(state -> rewrite(loop, state).stream())
                .findFirst()
                .map(rewritten -> recognize(rewritten, target))
                .orElse(loop);
    }

    private static Optional<Loop> rewrite(Loop loop, HashState state) {
        Map<Node, Node> updates = new LinkedHashMap<>();
        loop.carried().stream()
                .filter(each -> state.reaches(each.next()))
                .forEach(each -> updates.put(each.value(), each.next()));
        if (!updates.keySet().stream().allMatch(value -> value.type().isInteger() && BitForms.tracks(value.type()))) {
            return Optional.empty();
        }
        Inputs inputs = new Inputs();
        Tables tables = new Tables(state, inputs, loop.origin());
        Words words = new Words(List.copyOf(updates.values()), state, inputs, tables);
        Function<Node, Word> next = value -> words.of(Objects.requireNonNull(updates.get(value)));
        return Product.prove(state, next, inputs).flatMap(product -> tables.secure(loop)
                .flatMap(secured -> withHash(secured, state, product, next, inputs)));
    }

    /** The hash gets two carried values of its own, and those that held it only copy it. */
    private static Optional<Loop> withHash(
            Loop loop, HashState state, Product product, Function<Node, Word> next, Inputs inputs) {
        Graph graph = loop.graph();
        List<Node> key = product.key().spell(inputs, graph);
        Node faults = product.zeros().stream()
                .flatMap(zero -> zero.spell(inputs, graph).stream())
                .reduce(graph.constant(Type.I64, 0), (a, b) -> a.apply(Op.OR, b));
        if (Nodes.reachable(List.of(faults, key.getFirst(), key.getLast())).size() > MOST_KEY_NODES) {
            return Optional.empty();
        }
        List<Carried> halves = halves(loop, product, key);
        Map<List<Bit>, Node> bytes = new HashMap<>();
        for (int i = 0; i < Product.BYTES; i++) {
            InputByte own = product.state().get(i);
            bytes.put(
                    next.apply(own.input()).byteAt(own.index()),
                    halves.get(i / Long.BYTES).next().byteAt(Long.BYTES - 1 - i % Long.BYTES));
        }
        List<Carried> carried = new ArrayList<>();
        for (Carried each : loop.carried()) {
            Optional<Node> update =
                    state.reaches(each.next()) ? copy(next.apply(each.value()), bytes) : Optional.of(each.next());
            if (update.isEmpty()) {
                return Optional.empty();
            }
            carried.add(new Carried(each.value(), each.initial(), update.get()));
        }
        carried.addAll(halves);
        List<Guard> guards = new ArrayList<>(loop.guards());
        guards.add(Guard.assumption(faults.apply(Op.EQ, 0), loop.origin().line()));
        return Optional.of(loop.withCarried(carried).withGuards(guards));
    }

    private static List<Carried> halves(Loop loop, Product product, List<Node> key) {
        Graph graph = loop.graph();
        Map<Node, Node> initials = loop.carried().stream().collect(Collectors.toMap(Carried::value, Carried::initial));
        List<Node> start = product.state().stream()
                .map(each -> Objects.requireNonNull(initials.get(each.input())).byteAt(each.index()))
                .toList();
        int number = 1
                + initials.keySet().stream()
                        .mapToInt(value -> (int) value.immediate())
                        .max()
                        .orElseThrow();
        List<Node> args = new ArrayList<>(
                List.of(graph.leaf(Op.CARRIED, Type.I64, number), graph.leaf(Op.CARRIED, Type.I64, number + 1)));
        args.addAll(key);
        product.data()
                .forEach(added -> args.add(added.stream()
                        .map(each -> each.index() == 0 ? each.input().to(Op.TRUNC, Type.I8) : each.node())
                        .reduce(graph.constant(Type.I8, 0), (a, b) -> a.apply(Op.XOR, b))));
        return IntStream.of(0, 1)
                .mapToObj(half -> new Carried(
                        args.get(half),
                        graph.concat(start.subList(half * Long.BYTES, (half + 1) * Long.BYTES)
                                .reversed()),
                        graph.make(Op.GHASH, Type.I64, args, half)))
                .toList();
    }

    /** A node for a word, if it is some bytes of the hash, extended with their sign or without. */
    private static Optional<Node> copy(Word word, Map<List<Bit>, Node> bytes) {
        List<Node> low = IntStream.range(0, word.width() / Byte.SIZE)
                .mapToObj(word::byteAt)
                .takeWhile(bytes::containsKey)
                .map(bits -> Objects.requireNonNull(bytes.get(bits)))
                .toList();
        if (Integer.bitCount(low.size()) != 1) {
            return Optional.empty();
        }
        int bits = low.size() * Byte.SIZE;
        List<Bit> high = word.bits().subList(bits, word.width());
        boolean signed = high.stream().allMatch(word.bit(bits - 1)::equals);
        Node extended = low.getFirst()
                .graph()
                .concat(low)
                .to(signed ? Op.SEXT : Op.ZEXT, Type.integer(word.width() / Byte.SIZE));
        return Optional.of(extended).filter(_ -> signed || high.stream().allMatch(Bit::isZero));
    }
}
