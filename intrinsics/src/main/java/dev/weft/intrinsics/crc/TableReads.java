package dev.weft.intrinsics.crc;

import dev.weft.intrinsics.bits.AffineTable;
import dev.weft.intrinsics.bits.BitForm;
import dev.weft.intrinsics.bits.BitForms;
import dev.weft.lowering.analysis.Logic;
import dev.weft.lowering.ir.Graph;
import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Loop.Guard;
import dev.weft.lowering.ir.Loop.TableCheck;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Origin;
import dev.weft.lowering.ir.Space;
import dev.weft.lowering.ir.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Lets bit forms see through reads of tables whose contents are known, and keeps account of what that relies on. */
public final class TableReads implements BitForms.Facts {
    /** A position that can be larger walks through data. */
    private static final long MAX_INDEX = 0xffff;

    private final Origin origin;
    private final Map<Node, Optional<Origin.Table>> tables = new HashMap<>();
    /** The greatest value of each position at which a table is read. */
    private final Map<Node, Integer> limits = new HashMap<>();
    /** The indices that were relied on, of the tables that may change. */
    private final Map<Node, Use> unproved = new LinkedHashMap<>();

    /** For each array that is read on entry, how far. */
    private final Map<Node, Integer> lastEntries = new LinkedHashMap<>();

    private record Use(Space space, Origin.Table table, NavigableSet<Integer> indices) {}

    public TableReads(Origin origin) {
        this.origin = origin;
    }

    @Override
    public Optional<BitForm> about(Node load, BitForms forms) {
        if (!readsOneElement(load)) {
            return Optional.empty();
        }
        Node position = load.arg(1);
        boolean offset = position.is(Op.ADD) && position.arg(1).isConstant();
        long base = offset ? position.arg(1).immediate() : 0;
        BitForm index = forms.of(offset ? position.arg(0) : position);
        if (base < 0 || base + index.possible() > MAX_INDEX) {
            return Optional.empty();
        }
        return contentsOf(load).flatMap(table -> read(load, table, (int) base, index));
    }

    /** Whether a node reads a table of 256 entries whose contents are not known. If so, its bounds are secured too. */
    boolean isUnknownTable(Node load, BitForms forms) {
        int last = UnknownTable.ENTRIES - 1;
        if (!readsOneElement(load)
                || forms.of(load.arg(1)).possible() != last
                || contentsOf(load).isPresent()) {
            return false;
        }
        limits.put(load.arg(1), last);
        lastEntries.put(load.arg(0), last);
        return true;
    }

    private static boolean readsOneElement(Node node) {
        return node.is(Op.LOAD)
                && node.space() != Space.RAW
                && node.space().element() == node.type()
                && node.arg(0).isInvariant();
    }

    private Optional<Origin.Table> contentsOf(Node load) {
        return tables.computeIfAbsent(load.arg(0), origin::table);
    }

    private Optional<BitForm> read(Node load, Origin.Table table, int base, BitForm index) {
        List<Long> elements = table.elements();
        return AffineTable.read(index, elements.size() - base, i -> load.type().unsigned(elements.get(base + i)))
                .map(read -> {
                    NavigableSet<Integer> indices = new TreeSet<>();
                    read.indices().forEach(i -> indices.add(base + i));
                    limits.put(load.arg(1), indices.last());
                    if (!table.proved()) {
                        lastEntries.merge(load.arg(0), indices.last(), Math::max);
                        unproved.computeIfAbsent(load.arg(0), _ -> new Use(load.space(), table, new TreeSet<>()))
                                .indices()
                                .addAll(indices);
                    }
                    return read.value();
                });
    }

    /** The loop with bounds guards that no longer depend on the data, and with checks of the tables that may change. */
    public Loop secure(Loop loop) {
        Graph graph = loop.graph();
        List<Guard> guards = new ArrayList<>(
                loop.guards().stream().flatMap(this::forEveryIndex).toList());
        List<TableCheck> checks = new ArrayList<>(loop.tableChecks());
        lastEntries.forEach((memory, last) -> {
            Node length = graph.make(Op.LENGTH, Type.I32, memory);
            guards.add(Guard.check(memory.apply(Op.EQ, 0).apply(Op.NOT), origin.line()));
            guards.add(Guard.check(graph.int32(last).apply(Op.ULT, length), origin.line()));
        });
        unproved.forEach((memory, use) -> {
            Type type = use.space().element();
            checks.add(new TableCheck(
                    use.indices().stream()
                            .map(i -> graph.entry(type, use.space(), memory, graph.int32(i)))
                            .toList(),
                    use.indices().stream()
                            .map(i ->
                                    graph.constant(type, use.table().elements().get(i)))
                            .toList()));
        });
        return loop.withGuards(guards).withTableChecks(checks);
    }

    private Stream<Guard> forEveryIndex(Guard guard) {
        if (guard.kind() != Guard.Kind.CHECK) {
            return Stream.of(guard);
        }
        return Logic.conjuncts(guard.condition()).stream().map(condition -> {
            Integer limit = condition.is(Op.ULT) ? limits.get(condition.arg(0)) : null;
            return limit == null
                    ? new Guard(guard.kind(), condition, guard.mask(), guard.line())
                    : Guard.check(condition.arg(0).constant(limit).apply(Op.ULT, condition.arg(1)), guard.line());
        });
    }
}
