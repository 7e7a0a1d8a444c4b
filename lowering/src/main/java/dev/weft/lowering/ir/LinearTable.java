package dev.weft.lowering.ir;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * The condition that a table can be read at every index, and that its entry for {@code i ^ j} is the XOR of those for i
 * and j. Scalar code tests it in a loop of its own, with no branch or address that depends on an entry.
 *
 * @param words the LOADs of entry 0: elements of one row of a jagged array, or one element of a flat one
 * @param shift entry i is {@code i << shift} rows or elements further on
 * @param bits of an index
 * @param apart arrays that must be neither the table nor one of its rows
 */
public record LinearTable(List<Node> words, boolean hasRows, int shift, int bits, List<Node> apart) {
    private static final double CYCLES_PER_WORD = 1;
    private static final double CYCLES_PER_ROW = 1.5;

    /** The meaning of a LINEAR node. */
    public static LinearTable of(Node test) {
        Map<Boolean, List<Node>> byIsArray =
                test.args().stream().collect(Collectors.partitioningBy(arg -> arg.type() == Type.REF));
        return new LinearTable(
                byIsArray.getOrDefault(false, List.of()),
                (test.immediate() & 1) != 0,
                (int) test.immediate() >> Short.SIZE,
                (int) test.immediate() >> Byte.SIZE & 255,
                byIsArray.getOrDefault(true, List.of()));
    }

    /** What the tests among some nodes take. */
    public static double cycles(List<Node> roots) {
        return Nodes.reachable(roots).stream()
                .filter(node -> node.is(Op.LINEAR))
                .map(LinearTable::of)
                .mapToDouble(table -> table.entries()
                        * (table.words.size() * CYCLES_PER_WORD + (table.hasRows() ? CYCLES_PER_ROW : 0)))
                .sum();
    }

    /** A read of a table with another index in place of the one that varies: the row's, or else the element's. */
    public static Node readAt(Node load, Node index) {
        Node memory = load.arg(0);
        return memory.isInvariant()
                ? load.graph().load(load.type(), load.space(), memory, index, 0)
                : inRow(load, index);
    }

    private static Node inRow(Node load, Node index) {
        return load.graph().load(load.type(), load.space(), row(load, index), load.arg(1), 0);
    }

    private static Node row(Node load, Node index) {
        return load.arg(0).withArgs(List.of(load.arg(0).arg(0), index));
    }

    public Node toNode() {
        List<Node> args = new ArrayList<>(words);
        args.addAll(apart);
        return array().graph()
                .make(Op.LINEAR, Type.BOOL, args, shift << Short.SIZE | bits << Byte.SIZE | (hasRows ? 1 : 0));
    }

    public int entries() {
        return 1 << bits;
    }

    /** The flat array, or the array of rows. */
    public Node array() {
        return holderOfIndex().arg(0);
    }

    /** What must hold of the array, in order. */
    public List<Node> canBeRead() {
        return hasRoom(array(), indexOf(array().graph().int32(entries() - 1)), hasRows ? List.of() : apart);
    }

    /** What must also hold for one entry, in order. */
    public List<Node> canBeRead(Node entry) {
        Node last = words.stream()
                .map(word -> word.arg(1))
                .reduce((a, b) -> a.apply(Op.MAX, b))
                .orElseThrow();
        return hasRows ? hasRoom(row(words.getFirst(), indexOf(entry)), last, apart) : List.of();
    }

    /** An I64 that is zero if the XOR of some entries is. */
    public Node sum(List<Node> entries) {
        return words.stream()
                .map(word -> entries.stream()
                        .map(this::indexOf)
                        .map(index -> hasRows ? inRow(word, index) : readAt(word, index))
                        .reduce((a, b) -> a.apply(Op.XOR, b))
                        .orElseThrow()
                        .to(Op.ZEXT, Type.I64))
                .reduce((a, b) -> a.apply(Op.OR, b))
                .orElseThrow();
    }

    private Node holderOfIndex() {
        return hasRows ? words.getFirst().arg(0) : words.getFirst();
    }

    private Node indexOf(Node entry) {
        return entry.apply(Op.SHL, shift).apply(Op.ADD, holderOfIndex().arg(1));
    }

    private static List<Node> hasRoom(Node array, Node index, List<Node> others) {
        List<Node> conditions = new ArrayList<>();
        conditions.add(array.apply(Op.EQ, 0).apply(Op.NOT));
        conditions.add(index.apply(Op.ULT, array.graph().make(Op.LENGTH, Type.I32, array)));
        others.forEach(other -> conditions.add(array.apply(Op.EQ, other).apply(Op.NOT)));
        return conditions;
    }
}
