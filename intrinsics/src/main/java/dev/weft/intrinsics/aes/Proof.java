package dev.weft.intrinsics.aes;

import dev.weft.intrinsics.aes.Lookup.Slice;
import dev.weft.intrinsics.bits.BitForm;
import dev.weft.intrinsics.bits.BitForms;
import dev.weft.lowering.ir.Graph;
import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Loop.Carried;
import dev.weft.lowering.ir.Loop.Guard;
import dev.weft.lowering.ir.Loop.TableCheck;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What can be proved of a loop's values with one guess at its unknown tables, and what that leaves to check. */
final class Proof {
    private final Loop loop;
    private final Graph graph;
    private final Substitutions substitutions;
    private final BitForms forms;
    private final Rounds rounds;

    Proof(Loop loop, Map<Slice, List<Long>> guess) {
        this.loop = loop;
        this.graph = loop.graph();
        this.substitutions = new Substitutions(loop, guess);
        this.forms = new BitForms(substitutions);
        this.rounds = new Rounds(substitutions, new PlainBlocks(graph));
    }

    /** Takes each sum with a carry in it, such as a counter, for an input as a whole. This comes before any proof. */
    void hideSums() {
        for (Node node : Nodes.reachable(loop.roots())) {
            if ((node.is(Op.ADD) || node.is(Op.SUB))
                    && BitForms.tracks(node.type())
                    && node.args().stream().noneMatch(this::isLookedUp)
                    && forms.of(node).reads(node)) {
                forms.define(node, BitForms.opaque(node));
            }
        }
    }

    /** The look-ups that have been met so far, and what each can reach. */
    Map<Node, Slice> lookups() {
        return substitutions.explained();
    }

    boolean isLookup(Node load) {
        return Lookup.of(load, forms).isPresent();
    }

    /** The loop's checks, and those that show some tables to hold what was assumed. */
    List<TableCheck> checks(Set<Slice> tables) {
        return Stream.concat(loop.tableChecks().stream(), substitutions.checks(tables).stream())
                .toList();
    }

    /** Learns the bytes of a block, if some values are one once the data that was XORed into them is taken out. */
    void proveWithoutData(List<Node> values) {
        UnaryOperator<BitForm> withoutData = form -> new BitForm(
                form.terms().stream()
                        .filter(term -> term.input().isInvariant()
                                || substitutions.meaning(term.input()).isPresent())
                        .toList(),
                form.constant());
        Optional<Node> unused = prove(values, withoutData);
    }

    /** The block whose bytes are those of some values. A word may hold its part of the state in either byte order. */
    Optional<Node> prove(List<Node> values) {
        return prove(values, form -> form);
    }

    private Optional<Node> prove(List<Node> values, UnaryOperator<BitForm> part) {
        if (!values.stream().allMatch(value -> BitForms.tracks(value.type()))) {
            return Optional.empty();
        }
        List<BitForm> bytes = values.stream().flatMap(this::bytesOf).map(part).toList();
        if (bytes.size() != Direction.BLOCK_BYTES) {
            return Optional.empty();
        }
        List<Node> known =
                bytes.stream().flatMap(form -> rounds.knownByte(form).stream()).toList();
        if (known.size() == bytes.size()) {
            return Optional.of(graph.concat(known));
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
    List<Node> lookedUpFields() {
        return loop.carried().stream()
                .map(Carried::next)
                .filter(this::isLookedUp)
                .toList();
    }

    private boolean isLookedUp(Node value) {
        return BitForms.tracks(value.type())
                && value.type().isInteger()
                && forms.of(value).terms().stream()
                        .anyMatch(term -> substitutions.meaning(term.input()).isPresent());
    }

    /** A value that is a piece of some round's state, as bytes of that round's block. */
    Optional<Node> fromKnownBytes(Node value) {
        if (!isLookedUp(value)) {
            return Optional.empty();
        }
        List<Node> bytes =
                bytesOf(value).flatMap(form -> rounds.knownByte(form).stream()).toList();
        return !bytes.isEmpty() && bytes.size() == value.type().bytes()
                ? Optional.of(graph.concat(bytes))
                : Optional.empty();
    }

    private Stream<BitForm> bytesOf(Node value) {
        return IntStream.range(0, value.type().bytes()).mapToObj(forms.of(value)::byteAt);
    }

    /** Every index is in bounds if the largest that could occur is. */
    List<Guard> guardsWithout(Set<Slice> tables) {
        Map<Node, Node> largest = new HashMap<>();
        substitutions.explained().forEach((load, slice) -> {
            if (tables.contains(slice)) {
                largest.merge(load.arg(1), graph.int32(slice.last()), (a, b) -> a.apply(Op.MAX, b));
            }
        });
        List<Guard> guards = new ArrayList<>();
        for (Guard guard : loop.guards()) {
            Node condition = guard.condition();
            Node bound =
                    condition.is(Op.ULT) ? largest.computeIfAbsent(condition.arg(0), this::boundOfUnusedLookup) : null;
            Node stronger = bound == null ? condition : bound.apply(Op.ULT, condition.arg(1));
            if (!stronger.isConstant(1)) {
                guards.add(new Guard(guard.kind(), stronger, guard.mask(), guard.line()));
            }
        }
        return guards.stream().distinct().toList();
    }

    /** A block that is overwritten at once leaves nothing but the bounds checks of its look-ups. */
    private @Nullable Node boundOfUnusedLookup(Node index) {
        return isLookedUp(index) && forms.of(index).possible() >>> Short.SIZE == 0
                ? index.constant(forms.of(index).possible())
                : null;
    }
}
