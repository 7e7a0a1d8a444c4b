package dev.weft.intrinsics.ghash;

import dev.weft.intrinsics.bits.BitForm;
import dev.weft.intrinsics.bits.BitForms;
import dev.weft.intrinsics.crc.TableReads;
import dev.weft.lowering.ir.LinearTable;
import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Loop.Guard;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Origin;
import dev.weft.lowering.ir.Space;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Sees through the reads whose index depends on the state, and keeps account of what that relies on.
 *
 * <p>A table that the message alone indexes holds a key's multiples, so its contents are never looked at. It is taken to
 * be linear, which is checked on entry, and its entries at powers of two become parts of the key. A table that a partial
 * product indexes holds the polynomial's multiples, and must be known.
 */
final class Tables {
    private static final int MOST_INDEX_BITS = 8;

    /** The entries of an array, or its rows, at {@code first + (i << shift)} for each i of so many bits. */
    private record Span(Node array, boolean hasRows, int first, int shift, int bits) {}

    private final HashState state;
    private final Inputs inputs;
    private final Origin origin;
    private final TableReads known;

    /** For each table of a key, the reads of its entry 0. */
    private final Map<Span, Set<Node>> words = new LinkedHashMap<>();

    private final Map<Node, Span> rows = new HashMap<>();

    /** Each array, with an index that its span covers. */
    private final Set<List<Node>> covered = new HashSet<>();

    Tables(HashState state, Inputs inputs, Origin origin) {
        this.state = state;
        this.origin = origin;
        this.inputs = inputs;
        this.known = new TableReads(origin);
    }

    /** What chooses among the entries of a table: the position in a flat array, or the number of a row. */
    static Optional<Node> indexOf(Node load) {
        Node memory = load.arg(0);
        if (!load.type().isInteger()
                || load.space() == Space.RAW
                || load.type() != load.space().element()) {
            return Optional.empty();
        }
        if (memory.isInvariant()) {
            return Optional.of(load.arg(1));
        }
        boolean isRow =
                memory.is(Op.HOST) && memory.args().size() == 2 && memory.arg(0).isInvariant();
        return isRow && load.arg(1).isConstant() && load.arg(1).immediate() >= 0
                ? Optional.of(memory.arg(1))
                : Optional.empty();
    }

    /** A product that starts at zero first reads the polynomial's table at a constant. */
    Optional<Word> readFirstEntry(Node node) {
        boolean isFirst = node.is(Op.LOAD)
                && node.arg(1).isConstant(0)
                && indexOf(node).isPresent()
                && state.dependents().stream()
                        .anyMatch(other -> other.is(Op.LOAD) && other.arg(0).equals(node.arg(0)));
        return isFirst
                        && origin.table(node.arg(0))
                                .filter(table -> table.elements().indexOf(0L) == 0)
                                .isPresent()
                ? Optional.of(readKnown(node, Word.constant(Integer.SIZE, 0)))
                : Optional.empty();
    }

    Word read(Node load, Word index) {
        if (!index.isKnown() || (int) index.possible() < 0) {
            return Word.unknown(load.type());
        }
        return index.bits().stream().anyMatch(Bit::readsKey) ? readKnown(load, index) : readKey(load, index);
    }

    private Word readKnown(Node load, Word index) {
        Node position = load.arg(1);
        BitForms forms = new BitForms();
        forms.define(position, BitForm.input(position, index.possible()));
        int width = load.type().bits();
        return known.about(load, forms)
                .filter(form ->
                        form.terms().stream().allMatch(term -> term.input().equals(position)))
                .map(form -> form.terms().stream()
                        .map(term -> Word.constant(width, term.column()).times(index.bit(term.bit())))
                        .reduce(Word.constant(width, form.constant()), Word::xor))
                .orElseGet(() -> Word.unknown(load.type()));
    }

    private Word readKey(Node load, Word index) {
        long varying = index.possible() & ~index.certain();
        int shift = Long.numberOfTrailingZeros(varying);
        int bits = Long.bitCount(varying);
        if (bits == 0 || bits > MOST_INDEX_BITS || varying >> shift != (1 << bits) - 1) {
            return Word.unknown(load.type());
        }
        boolean hasRows = !load.arg(0).isInvariant();
        Span span = new Span(hasRows ? load.arg(0).arg(0) : load.arg(0), hasRows, (int) index.certain(), shift, bits);
        Node first = LinearTable.readAt(load, load.graph().int32(span.first()));
        words.computeIfAbsent(span, _ -> new LinkedHashSet<>()).add(first);
        covered.add((hasRows ? load.arg(0) : load).args());
        if (hasRows) {
            rows.put(load.arg(0), span);
        }
        return IntStream.range(shift, shift + bits)
                .mapToObj(
                        bit -> inputs.word(LinearTable.readAt(load, load.graph().int32(span.first() + (1 << bit))))
                                .times(index.bit(bit)))
                .reduce(Word::xor)
                .orElseThrow();
    }

    /** The loop with checks of the tables in place of the guards on their reads, if no other guard reads the state. */
    Optional<Loop> secure(Loop loop) {
        Loop secured = known.secure(loop);
        List<Guard> guards = new ArrayList<>();
        Map<Span, Set<Node>> apart = new HashMap<>();
        words.forEach((span, reads) ->
                apart.put(span, storedInto(loop, reads.iterator().next().space())));
        for (Guard guard : secured.guards()) {
            if (!state.reaches(guard.condition()) && !state.reaches(guard.mask())) {
                guards.add(guard);
            } else if (!isCovered(guard.condition(), apart)) {
                return Optional.empty();
            }
        }
        words.forEach((span, reads) -> guards.add(Guard.assumption(
                new LinearTable(
                                List.copyOf(reads),
                                span.hasRows(),
                                span.shift(),
                                span.bits(),
                                List.copyOf(apart.getOrDefault(span, Set.of())))
                        .toNode(),
                loop.origin().line())));
        boolean storesAnywhere = loop.stores().stream().anyMatch(store -> store.space() == Space.RAW);
        return storesAnywhere && !words.isEmpty() ? Optional.empty() : Optional.of(secured.withGuards(guards));
    }

    private static Set<Node> storedInto(Loop loop, Space space) {
        return loop.stores().stream()
                .filter(store -> store.space() == space)
                .map(Loop.Store::memory)
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    /** Whether the check of a table implies a condition, once it also keeps apart the arrays that this adds. */
    private boolean isCovered(Node condition, Map<Span, Set<Node>> apart) {
        if (condition.is(Op.ULT)
                && condition.arg(1).is(Op.LENGTH)
                && condition.arg(1).isInvariant()) {
            return covered.contains(List.of(condition.arg(1).arg(0), condition.arg(0)));
        }
        Node test = condition.is(Op.NOT) ? condition.arg(0) : condition;
        if (!test.op().isComparison()) {
            return false;
        }
        List<Node> sides = test.arg(0).isInvariant() ? test.args().reversed() : test.args();
        Node varying = sides.getFirst();
        Node other = sides.getLast();
        Span span = rows.get(varying.is(Op.LENGTH) ? varying.arg(0) : varying);
        if (span == null || !other.isInvariant()) {
            return false;
        }
        if (varying.is(Op.LENGTH)) {
            return other.isConstant() && holdsForEveryRow(condition, varying, other.immediate(), span);
        }
        if (!other.isConstant()) {
            Objects.requireNonNull(apart.get(span)).add(other);
        }
        return condition.is(Op.NOT);
    }

    /** A comparison of a length with a constant can change only at that constant. */
    private boolean holdsForEveryRow(Node condition, Node length, long constant, Span span) {
        long shortest = 1
                + Objects.requireNonNull(words.get(span)).stream()
                        .mapToLong(read -> read.arg(1).immediate())
                        .max()
                        .orElseThrow();
        return LongStream.of(shortest, Math.max(shortest, constant), Integer.MAX_VALUE)
                .allMatch(each -> Nodes.replacer(Map.of(length, length.constant(each)))
                        .apply(condition)
                        .isConstant(1));
    }
}
