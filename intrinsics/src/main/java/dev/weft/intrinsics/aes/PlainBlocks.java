package dev.weft.intrinsics.aes;

import dev.weft.intrinsics.bits.BitForm;
import dev.weft.intrinsics.bits.BitForm.InputByte;
import dev.weft.intrinsics.bits.BitForms;
import dev.weft.lowering.analysis.Place;
import dev.weft.lowering.ir.Graph;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Builds the blocks that go into the rounds: data and round keys. Sixteen neighbouring bytes become one wide read,
 * however the code read them and in whatever order it uses them.
 *
 * <pre>
 * bytes 3, 2, 1, 0 of k[4], of k[5], of k[6] and of k[7]    becomes    a shuffle of the I128 at k[4]
 * </pre>
 */
final class PlainBlocks {
    private final Graph graph;
    private final Map<Node, Place> places = new HashMap<>();

    PlainBlocks(Graph graph) {
        this.graph = graph;
    }

    /** An I128 with these bytes, if each is an XOR of whole bytes of other values. */
    Optional<Node> read(List<BitForm> block) {
        List<List<InputByte>> terms = new ArrayList<>();
        for (BitForm form : block) {
            List<InputByte> bytes = new ArrayList<>(form.columnsByByte().keySet());
            if (!bytes.stream()
                    .map(each -> BitForms.opaque(each.input()).byteAt(each.index()))
                    .reduce(BitForm.ZERO, BitForm::xor)
                    .equals(form)) {
                return Optional.empty();
            }
            terms.add(bytes);
        }
        List<Node> summands = new ArrayList<>();
        for (InputByte first : List.copyOf(terms.getFirst())) {
            takeNeighbours(first, terms).ifPresent(summands::add);
        }
        while (terms.stream().anyMatch(bytes -> !bytes.isEmpty())) {
            summands.add(takeAny(terms));
        }
        return summands.stream().reduce((a, b) -> a.apply(Op.XOR, b));
    }

    /** Takes one term from each byte, if together they are 16 bytes of memory that include {@code first}. */
    private Optional<Node> takeNeighbours(InputByte first, List<List<InputByte>> terms) {
        if (!first.input().is(Op.LOAD)) {
            return Optional.empty();
        }
        Place place = place(first);
        int elements = Direction.BLOCK_BYTES / place.space().element().bytes();
        return IntStream.range(0, elements)
                .mapToObj(before -> new Place(
                        place.space(), place.memory(), place.position().plus(-before), elements))
                .flatMap(start -> take(start, terms).stream())
                .findFirst();
    }

    private Optional<Node> take(Place start, List<List<InputByte>> terms) {
        List<InputByte> taken = terms.stream()
                .flatMap(bytes ->
                        bytes.stream().filter(each -> isWithin(start, each)).limit(1))
                .toList();
        if (taken.stream().map(each -> offset(start, each)).distinct().count() < Direction.BLOCK_BYTES) {
            return Optional.empty();
        }
        List<Integer> times =
                taken.stream().map(each -> each.input().storesBefore()).toList();
        Node position = start.position().toNode();
        Node whole;
        if (position.isInvariant()) {
            whole = graph.entry(Type.I128, start.space(), start.memory(), position);
        } else if (times.stream().distinct().count() == 1) {
            whole = graph.load(Type.I128, start.space(), start.memory(), position, times.getFirst());
        } else {
            return Optional.empty();
        }
        IntStream.range(0, taken.size()).forEach(i -> terms.get(i).remove(taken.get(i)));
        return Optional.of(graph.concat(taken.stream()
                .map(each -> whole.byteAt((int) offset(start, each)))
                .toList()));
    }

    private Node takeAny(List<List<InputByte>> terms) {
        List<Node> bytes = new ArrayList<>();
        for (List<InputByte> left : terms) {
            bytes.add(left.isEmpty() ? graph.constant(Type.I8, 0) : byVectorUnit(left.removeFirst()));
        }
        return graph.concat(bytes);
    }

    /** Bytes that never change, such as a nonce beside its counter, would otherwise take a register each. */
    private Node byVectorUnit(InputByte each) {
        Node input = each.input();
        return input.is(Op.LOAD) && input.isInvariant()
                ? graph.entry(input.type(), input.space(), input.arg(0), input.arg(1))
                        .byteAt(each.index())
                : each.node();
    }

    private boolean isWithin(Place block, InputByte candidate) {
        return candidate.input().is(Op.LOAD)
                && place(candidate).isRelatedTo(block)
                && offset(block, candidate) >= 0
                && offset(block, candidate) < Direction.BLOCK_BYTES;
    }

    private long offset(Place block, InputByte loaded) {
        return place(loaded).distanceFrom(block) * block.space().element().bytes() + loaded.index();
    }

    private Place place(InputByte loaded) {
        return places.computeIfAbsent(loaded.input(), Place::of);
    }
}
