package dev.weft.intrinsics.aes;

import dev.weft.intrinsics.aes.Lookup.Slice;
import dev.weft.intrinsics.bits.BitForm;
import dev.weft.intrinsics.bits.BitForms;
import dev.weft.lowering.ir.Graph;
import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Loop.Carried;
import dev.weft.lowering.ir.Loop.Guard;
import dev.weft.lowering.ir.Loop.Store;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One attempt to restate a loop in blocks, with one guess at its unknown tables. */
final class Rewrite {
    private final Loop loop;
    private final Graph graph;
    private final List<BlockStore> blockStores;
    private final Substitutions substitutions;
    private final BitForms forms;
    private final Rounds rounds;

    Rewrite(Loop loop, List<BlockStore> blockStores, Map<Slice, List<Long>> guess) {
        this.loop = loop;
        this.graph = loop.graph();
        this.blockStores = blockStores;
        this.substitutions = new Substitutions(loop, guess);
        this.forms = new BitForms(substitutions);
        this.rounds = new Rounds(substitutions, new PlainBlocks(graph));
    }

    Optional<Loop> attempt() {
        List<Store> stores = new ArrayList<>();
        for (BlockStore store : blockStores) {
            Optional<Node> block = prove(store.values());
            if (block.isEmpty()) {
                return Optional.empty();
            }
            stores.add(store.of(block.get()));
        }
        if (stores.isEmpty() && prove(lookedUpFields()).isEmpty()) {
            return Optional.empty();
        }
        List<Carried> carried = loop.carried().stream()
                .map(each -> new Carried(each.value(), each.initial(), fromKnownBytes(each.next())))
                .toList();
        Loop rewritten = new Loop(
                graph,
                loop.origin(),
                carried,
                guardsWithoutLookups(),
                stores,
                Stream.concat(loop.tableChecks().stream(), substitutions.checks().stream())
                        .toList());
        return Nodes.reachable(rewritten.roots()).stream().allMatch(this::maySurvive)
                ? Optional.of(rewritten.map(Nodes.rewriter(this::renumbered)))
                : Optional.empty();
    }

    /** The block whose bytes are those of some values. A word may hold its part of the state in either byte order. */
    private Optional<Node> prove(List<Node> values) {
        if (!values.stream().allMatch(value -> BitForms.tracks(value.type()))) {
            return Optional.empty();
        }
        List<BitForm> bytes = values.stream().flatMap(this::bytesOf).toList();
        if (bytes.size() != Direction.BLOCK_BYTES) {
            return Optional.empty();
        }
        int wordSize = values.getFirst().type().bytes();
        return rounds.prove(bytes).or(() -> rounds.prove(reversedWords(bytes, wordSize))
                .map(block -> graph.concat(reversedWords(
                        IntStream.range(0, bytes.size()).mapToObj(block::byteAt).toList(), wordSize))));
    }

    private static <T> List<T> reversedWords(List<T> bytes, int wordSize) {
        return IntStream.range(0, bytes.size())
                .mapToObj(i -> bytes.get(i ^ (wordSize - 1)))
                .toList();
    }

    /** Where an engine that stores nothing leaves its result. */
    private List<Node> lookedUpFields() {
        return loop.carried().stream()
                .map(Carried::next)
                .filter(this::isLookedUp)
                .toList();
    }

    private boolean isLookedUp(Node value) {
        return BitForms.tracks(value.type())
                && forms.of(value).terms().stream()
                        .anyMatch(term -> substitutions.meaning(term.input()).isPresent());
    }

    /** A field that holds a piece of some round's state gets it from that round's block. */
    private Node fromKnownBytes(Node value) {
        if (!isLookedUp(value)) {
            return value;
        }
        List<Node> bytes =
                bytesOf(value).flatMap(form -> rounds.knownByte(form).stream()).toList();
        return !bytes.isEmpty() && bytes.size() == value.type().bytes() ? graph.concat(bytes) : value;
    }

    private Stream<BitForm> bytesOf(Node value) {
        return IntStream.range(0, value.type().bytes()).mapToObj(forms.of(value)::byteAt);
    }

    /** Every index is in bounds if the largest that could occur is. */
    private List<Guard> guardsWithoutLookups() {
        Map<Node, Node> largest = new HashMap<>();
        substitutions.explained().forEach((load, slice) -> largest.put(load.arg(1), graph.int32(slice.last())));
        List<Guard> guards = new ArrayList<>();
        for (Guard guard : loop.guards()) {
            Node condition = guard.condition();
            Node bound = condition.is(Op.ULT) ? largest.get(condition.arg(0)) : null;
            Node stronger = bound == null ? condition : bound.apply(Op.ULT, condition.arg(1));
            if (!stronger.isConstant(1)) {
                guards.add(new Guard(guard.kind(), stronger, guard.mask(), guard.line()));
            }
        }
        return guards.stream().distinct().toList();
    }

    /** A look-up that is left would keep the scalar rounds alive, and no load can sit inside a merged store. */
    private boolean maySurvive(Node node) {
        return !node.is(Op.LOAD) || (Lookup.of(node, forms).isEmpty() && blocksBefore(node) >= 0);
    }

    private Node renumbered(Node node) {
        return node.is(Op.LOAD)
                ? graph.load(node.type(), node.space(), node.arg(0), node.arg(1), blocksBefore(node))
                : node;
    }

    /** How many whole blocks are stored before a load, or -1 if it comes in the middle of one. */
    private int blocksBefore(Node load) {
        int blocks = 0;
        int stores = 0;
        while (stores < load.storesBefore()) {
            stores += blockStores.get(blocks++).parts().size();
        }
        return stores == load.storesBefore() ? blocks : -1;
    }
}
