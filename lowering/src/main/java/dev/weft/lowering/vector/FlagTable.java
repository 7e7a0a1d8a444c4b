package dev.weft.lowering.vector;

import dev.weft.lowering.ir.EntryTest;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Bytes;
import dev.weft.lowering.machine.Value;
import dev.weft.lowering.target.Emitter;
import dev.weft.lowering.target.Source;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Computes a table of 16 {@link Op#FLAGS}. The rows of entries are loaded as they lie in memory, saturated to bytes in
 * whatever order that leaves them, and tested. Only the last register is put in order.
 */
final class FlagTable {
    private record Place(int row, int column) {}

    /** A register, and the entry in each of its lanes. */
    private record Part(Value value, List<Place> places) {}

    private final Step step;
    private final Emitter emitter;
    private final List<Node> columns;
    private final EntryTest test;
    private final int size;

    FlagTable(Step step, Emitter emitter, List<Node> columns) {
        this.step = step;
        this.emitter = emitter;
        this.columns = columns;
        this.test = EntryTest.of(columns.getFirst().immediate());
        this.size = step.recipe().vectorSize();
    }

    /** Every 16 bytes of the result hold the table. */
    Value compute() {
        Type type = columns.getFirst().arg(0).type();
        List<Part> parts = load(type);
        for (int bytes = type.bytes() / 2; bytes > 0; bytes /= 2) {
            parts = narrow(parts, Type.integer(bytes));
        }
        // All the registers have their columns in one order, since each row takes a whole number of them.
        List<Place> order = parts.getFirst().places();
        Value flags = parts.stream().map(this::flags).reduce(this::or).orElseThrow();
        Map<Integer, List<Integer>> lanesOfColumn = new LinkedHashMap<>();
        for (int lane = 0; lane < size; lane++) {
            lanesOfColumn
                    .computeIfAbsent(order.get(lane).column(), _ -> new ArrayList<>())
                    .add(lane);
        }
        return IntStream.range(0, size / Layout.BLOCK)
                .mapToObj(copy -> step.gather(IntStream.range(0, size)
                        .<Source>mapToObj(at -> new Source.Register(
                                flags,
                                lanesOfColumn
                                        .getOrDefault(at % Layout.BLOCK, List.of())
                                        .get((copy + at / Layout.BLOCK) % (size / Layout.BLOCK))))
                        .toList()))
                .reduce(this::or)
                .orElseThrow();
    }

    /** The last row is repeated until the rows fill whole registers of bytes. */
    private List<Part> load(Type type) {
        int rows = columns.getFirst().args().size();
        int entries = Math.ceilDiv(rows * Layout.BLOCK, size) * size;
        int lanes = size / type.bytes();
        List<Part> parts = new ArrayList<>();
        for (int from = 0; from < entries; from += lanes) {
            List<Place> places = IntStream.range(from, from + lanes)
                    .mapToObj(at -> new Place(Math.min(rows - 1, at / Layout.BLOCK), at % Layout.BLOCK))
                    .toList();
            Value value = step.table(places.stream()
                    .map(place -> columns.get(place.column()).arg(place.row()))
                    .toList());
            if (test.mask() != -1) {
                value = emitter.apply(Op.AND, type, value, splat(type, test.mask()));
            }
            parts.add(new Part(value, places));
        }
        return parts;
    }

    private List<Part> narrow(List<Part> parts, Type to) {
        int perBlock = Layout.BLOCK / to.bytes() / 2;
        List<Part> narrowed = new ArrayList<>();
        for (int i = 0; i < parts.size(); i += 2) {
            Part low = parts.get(i);
            Part high = parts.get(i + 1);
            List<Place> places = new ArrayList<>();
            for (int at = 0; at < low.places().size(); at += perBlock) {
                places.addAll(low.places().subList(at, at + perBlock));
                places.addAll(high.places().subList(at, at + perBlock));
            }
            narrowed.add(new Part(emitter.narrow(Op.SAT_NARROW, to, low.value(), high.value()), places));
        }
        return narrowed;
    }

    private Value flags(Part part) {
        Value compared = emitter.apply(test.op(), Type.I8, part.value(), splat(Type.I8, test.constant()));
        Value passes = test.holds() ? compared : emitter.combineMasks(Op.NOT, Type.I8, compared);
        Value bits = emitter.constant(
                Bytes.of(size, Type.I8, lane -> 1L << part.places().get(lane).row()));
        return emitter.apply(Op.AND, Type.I8, emitter.maskToVector(Type.I8, passes), bits);
    }

    private Value or(Value a, Value b) {
        return emitter.apply(Op.OR, Type.I8, a, b);
    }

    private Value splat(Type lane, long value) {
        return emitter.constant(Bytes.of(size, lane, _ -> value));
    }
}
