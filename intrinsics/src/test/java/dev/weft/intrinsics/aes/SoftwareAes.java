package dev.weft.intrinsics.aes;

import dev.weft.intrinsics.bits.KnownTables;
import dev.weft.lowering.ir.AesField;
import dev.weft.lowering.ir.Graph;
import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Loop.Guard;
import dev.weft.lowering.ir.Loop.Store;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Origin.Table;
import dev.weft.lowering.ir.Space;
import dev.weft.lowering.ir.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** The IR of one block of AES, as an engine of some style spells it. */
final class SoftwareAes {
    enum Tables {
        ROTATED,
        FOUR,
        FLAT,
        NONE
    }

    enum Knowledge {
        PROVED,
        SEEN,
        UNKNOWN
    }

    record Style(Direction direction, boolean bigEndian, Tables tables, Knowledge knowledge, int rounds) {}

    final Graph graph = new Graph();
    final Node in = array(0);
    final Node out = array(1);
    final Node keys = array(2);
    final Node box = array(3);
    final Node at = graph.iteration().apply(Op.MUL, 16);
    /** What each table really holds. */
    final Map<Node, List<Long>> contents = new HashMap<>();
    /** The words of the state before each round. */
    final List<List<Node>> states = new ArrayList<>();

    private final Style style;
    private final List<Guard> guards = new ArrayList<>();
    /** From which column each row of the state is taken. */
    private final int[] shifts;

    SoftwareAes(Style style) {
        this(style, style.direction() == Direction.FORWARD ? new int[] {0, 1, 2, 3} : new int[] {0, 3, 2, 1});
    }

    SoftwareAes(Style style, int[] shifts) {
        this.style = style;
        this.shifts = shifts.clone();
        fill(box, 256, x -> (byte) style.direction().substitute(x));
        for (int row = 0; row < 4; row++) {
            int first = row;
            fill(table(row), style.tables() == Tables.FLAT ? 1024 : 256, x -> entry(first + x / 256, x % 256));
        }
    }

    Node table(int row) {
        return array(4 + row);
    }

    Loop loop() {
        List<Node> state = IntStream.range(0, 4)
                .mapToObj(column -> inputWord(column).apply(Op.XOR, key(column)))
                .toList();
        for (int round = 1; round <= style.rounds(); round++) {
            states.add(state);
            List<Node> next = new ArrayList<>();
            for (int column = 0; column < 4; column++) {
                Node word = round == style.rounds() ? substituted(state, column) : mixed(state, column);
                next.add(word.apply(Op.XOR, key(4 * round + column)));
            }
            state = next;
        }
        List<Store> stores = new ArrayList<>();
        for (int i = 0; i < 16; i++) {
            Node value = state.get(i / 4).apply(Op.USHR, shiftOf(i % 4)).to(Op.TRUNC, Type.I8);
            stores.add(new Store(Space.BYTES, out, at.apply(Op.ADD, i), value, graph.bool(true), 0));
        }
        return new Loop(graph, knownTables(), List.of(), guards, stores, List.of());
    }

    /** The state after some rounds, in whole blocks. */
    Node blockAfter(int rounds) {
        Node block = graph.load(Type.I128, Space.BYTES, in, at, 0).apply(Op.XOR, roundKey(0));
        for (int round = 1; round <= rounds; round++) {
            block = block.apply(style.direction().subOp());
            block = round == style.rounds()
                    ? block
                    : block.apply(style.direction().mixOp());
            block = block.apply(Op.XOR, roundKey(round));
        }
        return block;
    }

    private Node roundKey(int round) {
        Node words = graph.entry(Type.I128, Space.INTS, keys, graph.int32(4 * round));
        return graph.concat(IntStream.range(0, 16)
                .mapToObj(i -> words.byteAt(style.bigEndian() ? i ^ 3 : i))
                .toList());
    }

    private Node mixed(List<Node> state, int column) {
        Node sum = graph.int32(0);
        for (int row = 0; row < 4; row++) {
            Node index = index(state, column, row);
            Node term =
                    switch (style.tables()) {
                        case ROTATED -> down(read(Space.INTS, table(0), index), row);
                        case FOUR -> read(Space.INTS, table(row), index);
                        case FLAT -> read(Space.INTS, table(0), index.apply(Op.ADD, 256L * row));
                        case NONE ->
                            down(
                                    times(
                                            substituted(state, column),
                                            style.direction().coefficient(0, row)),
                                    row);
                    };
            sum = sum.apply(Op.XOR, term);
        }
        return sum;
    }

    private Node substituted(List<Node> state, int column) {
        Node word = graph.int32(0);
        for (int row = 0; row < 4; row++) {
            word = word.apply(Op.OR, inRow(read(Space.BYTES, box, index(state, column, row)), row));
        }
        return word;
    }

    private static Node times(Node word, int factor) {
        if (factor == 0) {
            return word.constant(0);
        }
        Node carries = word.apply(Op.AND, 0x80808080).apply(Op.USHR, 7).apply(Op.MUL, 27);
        Node twice = word.apply(Op.AND, 0x7f7f7f7f).apply(Op.SHL, 1).apply(Op.XOR, carries);
        return times(twice, factor >> 1).apply(Op.XOR, word.apply(Op.AND, -(factor & 1)));
    }

    /** A column with each byte some rows further down. */
    private Node down(Node word, int rows) {
        int left = (style.bigEndian() ? -8 * rows : 8 * rows) & 31;
        return left == 0 ? word : word.apply(Op.SHL, left).apply(Op.OR, word.apply(Op.USHR, 32 - left));
    }

    private Node index(List<Node> state, int column, int row) {
        return state.get((column + shifts[row]) % 4).apply(Op.SHR, shiftOf(row)).apply(Op.AND, 255);
    }

    private Node inputWord(int column) {
        return IntStream.range(0, 4)
                .mapToObj(row -> inRow(read(Space.BYTES, in, at.apply(Op.ADD, 4L * column + row)), row))
                .reduce((a, b) -> a.apply(Op.OR, b))
                .orElseThrow();
    }

    private Node inRow(Node value, int row) {
        return value.to(Op.SEXT, Type.I32).apply(Op.AND, 255).apply(Op.SHL, shiftOf(row));
    }

    private Node key(int word) {
        return read(Space.INTS, keys, graph.int32(word));
    }

    private Node read(Space space, Node array, Node index) {
        Node inBounds = index.apply(Op.ULT, graph.make(Op.LENGTH, Type.I32, array));
        guards.add(new Guard(Guard.Kind.CHECK, inBounds, graph.bool(true), 0));
        return graph.load(space.element(), space, array, index, 0);
    }

    private int entry(int fromRow, int x) {
        Direction direction = style.direction();
        return IntStream.range(0, 4)
                .map(row ->
                        AesField.multiply(direction.substitute(x), direction.coefficient(fromRow, row)) << shiftOf(row))
                .sum();
    }

    private int shiftOf(int row) {
        return 8 * (style.bigEndian() ? 3 - row : row);
    }

    private void fill(Node table, int size, IntUnaryOperator entry) {
        contents.put(
                table,
                new ArrayList<>(IntStream.range(0, size)
                        .map(entry)
                        .asLongStream()
                        .boxed()
                        .toList()));
    }

    private Node array(int handle) {
        return graph.leaf(Op.HOST, Type.REF, handle);
    }

    private KnownTables knownTables() {
        Map<Node, Table> tables = new HashMap<>();
        if (style.knowledge() != Knowledge.UNKNOWN) {
            contents.forEach(
                    (array, elements) -> tables.put(array, new Table(elements, style.knowledge() == Knowledge.PROVED)));
        }
        return new KnownTables(tables);
    }
}
