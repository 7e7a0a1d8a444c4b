package dev.weft.intrinsics.aes;

import dev.weft.intrinsics.aes.Lookup.Slice;
import dev.weft.intrinsics.bits.BitForm;
import dev.weft.intrinsics.bits.BitForm.InputByte;
import dev.weft.intrinsics.bits.BitForms;
import dev.weft.lowering.ir.AesField;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Origin;
import dev.weft.lowering.ir.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * What a parameter or an instance's own table would have to hold for the code to be AES. Nothing rests on a guess: the
 * proof has to succeed with it, and the table is compared with it on every call.
 */
final class TableGuesses {
    /** A byte of an entry that a look-up by one lane of a word adds to a lane of the next round's word. */
    private record Contribution(int fromLane, int toLane) {}

    /** For each unknown slice, what its entries' bytes are used for. A plain S-box has no such uses. */
    private final Map<Slice, Map<Integer, Contribution>> unknown = new LinkedHashMap<>();

    private final Map<Node, Lookup> lookups = new LinkedHashMap<>();
    /** Forms that stop at each XOR, and so show which byte of a state word an index is. */
    private final BitForms shallow = new BitForms();

    private TableGuesses() {}

    /** The sets of contents worth trying for the tables that some nodes read. With no unknown table, that is one. */
    static List<Map<Slice, List<Long>>> of(List<Node> nodes, Origin origin) {
        TableGuesses guesses = new TableGuesses();
        guesses.survey(nodes, origin);
        Set<Map<Slice, List<Long>>> candidates = new LinkedHashSet<>();
        for (boolean inEveryByte : List.of(false, true)) {
            for (boolean bigEndian : List.of(false, true)) {
                for (Direction direction : Direction.values()) {
                    candidates.add(guesses.contents(direction, bigEndian, inEveryByte));
                }
            }
        }
        return List.copyOf(candidates);
    }

    private void survey(List<Node> nodes, Origin origin) {
        nodes.stream().filter(node -> node.is(Op.XOR)).forEach(node -> shallow.define(node, BitForms.opaque(node)));
        for (Node load : nodes) {
            Lookup.of(load, shallow).ifPresent(lookup -> {
                lookups.put(load, lookup);
                if (origin.table(lookup.slice().array()).isEmpty()) {
                    unknown.putIfAbsent(lookup.slice(), new HashMap<>());
                }
            });
        }
        if (unknown.keySet().stream().anyMatch(slice -> slice.space().element() == Type.I32)) {
            BitForms deep = new BitForms();
            lookups.keySet().forEach(load -> Lookup.of(load, deep).ifPresent(next -> noteUses(load, next.index())));
        }
    }

    /** After a round by tables, an index is the XOR of a key byte and one byte from each of four entries. */
    private void noteUses(Node load, BitForm index) {
        List<InputByte> entries = new ArrayList<>(index.columnsByByte().keySet());
        entries.removeIf(entry -> !lookups.containsKey(entry.input()));
        if (entries.size() != Direction.ROWS) {
            return;
        }
        for (InputByte entry : entries) {
            Map<Integer, Contribution> uses = unknown.get(lookup(entry.input()).slice());
            if (uses != null) {
                uses.put(entry.index(), new Contribution(lane(entry.input()), lane(load)));
            }
        }
    }

    private int lane(Node load) {
        return lookup(load).index().terms().getFirst().bit() / Byte.SIZE;
    }

    private Lookup lookup(Node load) {
        return Objects.requireNonNull(lookups.get(load));
    }

    private Map<Slice, List<Long>> contents(Direction direction, boolean bigEndian, boolean inEveryByte) {
        Map<Slice, List<Long>> contents = new HashMap<>();
        unknown.forEach((slice, uses) -> {
            Type type = slice.space().element();
            int[] factors = new int[type.bytes()];
            for (int i = 0; i < factors.length; i++) {
                Contribution use = uses.get(i);
                if (uses.size() != Direction.ROWS || use == null) {
                    factors[i] = i == 0 || inEveryByte ? 1 : 0;
                } else if (bigEndian) {
                    factors[i] = direction.coefficient(-use.fromLane(), -use.toLane());
                } else {
                    factors[i] = direction.coefficient(use.fromLane(), use.toLane());
                }
            }
            contents.put(
                    slice,
                    IntStream.range(0, Direction.BOX_SIZE)
                            .mapToObj(x -> type.wrap(multiples(direction.substitute(x), factors)))
                            .toList());
        });
        return contents;
    }

    private static long multiples(int value, int[] factors) {
        long entry = 0;
        for (int i = 0; i < factors.length; i++) {
            entry |= (long) AesField.multiply(value, factors[i]) << (Byte.SIZE * i);
        }
        return entry;
    }
}
