package dev.weft.intrinsics.aes;

import dev.weft.intrinsics.bits.BitForm;
import dev.weft.intrinsics.bits.BitForm.InputByte;
import dev.weft.intrinsics.bits.BitForms;
import dev.weft.lowering.ir.Graph;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import java.util.ArrayList;
import java.util.List;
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
        return IntStream.range(0, Direction.BLOCK_BYTES)
                .mapToObj(before -> place(first).plus(-before))
                .filter(Place::startsElement)
                .flatMap(start -> take(start, terms).stream())
                .findFirst();
    }

    private Optional<Node> take(Place start, List<List<InputByte>> terms) {
        List<InputByte> taken = terms.stream()
                .flatMap(bytes ->
                        bytes.stream().filter(each -> isWithin(start, each)).limit(1))
                .toList();
        if (taken.stream().map(PlainBlocks::place).distinct().count() < Direction.BLOCK_BYTES) {
            return Optional.empty();
        }
        List<Integer> times =
                taken.stream().map(each -> each.input().storesBefore()).toList();
        Node position = start.position();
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
                .map(each -> whole.byteAt((int) (place(each).offset() - start.offset())))
                .toList()));
    }

    private Node takeAny(List<List<InputByte>> terms) {
        List<Node> bytes = new ArrayList<>();
        for (List<InputByte> left : terms) {
            bytes.add(
                    left.isEmpty()
                            ? graph.constant(Type.I8, 0)
                            : left.removeFirst().node());
        }
        return graph.concat(bytes);
    }

    private static boolean isWithin(Place start, InputByte candidate) {
        if (!candidate.input().is(Op.LOAD)) {
            return false;
        }
        Place place = place(candidate);
        long distance = place.offset() - start.offset();
        return place.anchor().equals(start.anchor()) && distance >= 0 && distance < Direction.BLOCK_BYTES;
    }

    private static Place place(InputByte loaded) {
        return Place.of(loaded.input()).plus(loaded.index());
    }
}
