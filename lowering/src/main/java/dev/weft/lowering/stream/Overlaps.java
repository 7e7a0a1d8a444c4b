package dev.weft.lowering.stream;

import dev.weft.lowering.analysis.Linear;
import dev.weft.lowering.analysis.Place;
import dev.weft.lowering.ir.Graph;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Packing;
import dev.weft.lowering.ir.Space;
import dev.weft.lowering.ir.Type;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The run-time checks between groups that may be the same memory. Groups that move together may overlap, if a step's
 * loads would not have seen its stores anyway: in place, with the stores trailing, or with them a whole step ahead.
 * Any others must keep apart for the whole run.
 */
final class Overlaps {
    /** Distances between two groups' starts at which one step is wrong, if its first two iterations already are. */
    private static final class Danger {
        long low = Long.MAX_VALUE;
        long high = Long.MIN_VALUE;
        boolean growsDown;
        boolean growsUp;
        boolean inPlace;
    }

    private final Graph graph;
    private final Node trips;

    private Overlaps(Node trips) {
        this.graph = trips.graph();
        this.trips = trips;
    }

    /** The groups' first {@code trips} iterations are known to be within bounds, so no position overflows. */
    static List<Node> checks(List<Group> groups, Node trips) {
        Overlaps overlaps = new Overlaps(trips);
        // One test of two arrays spares all the tests of their groups.
        Map<Node, Set<Node>> unlessDifferent = new LinkedHashMap<>();
        for (int i = 0; i < groups.size(); i++) {
            Group group = groups.get(i);
            for (Group earlier : groups.subList(0, i)) {
                Node same =
                        earlier.lowest().memory().apply(Op.EQ, group.lowest().memory());
                unlessDifferent
                        .computeIfAbsent(same.apply(Op.NOT), _ -> new LinkedHashSet<>())
                        .add(overlaps.apart(earlier, group));
            }
        }
        return unlessDifferent.entrySet().stream()
                .flatMap(pair -> pair.getKey().isConstant(0)
                        ? pair.getValue().stream()
                        : pair.getValue().stream()
                                .reduce((a, b) -> a.apply(Op.AND, b))
                                .map(apart -> pair.getKey().apply(Op.OR, apart))
                                .stream())
                .filter(check -> !check.isConstant(1))
                .toList();
    }

    /** What must hold if two groups are in one object. */
    private Node apart(Group a, Group b) {
        Place first = a.lowest();
        Place second = b.lowest();
        if (!first.space().mayAlias(second.space())
                || first.isRelatedTo(second)
                || (a.stores().isEmpty() && b.stores().isEmpty())) {
            return graph.bool(true);
        }
        boolean isTable = a.stride() == 0 || b.stride() == 0;
        if (first.space() != second.space() || (isTable && first.space() != Space.RAW && isWhole(a, b))) {
            return graph.bool(false);
        }
        // A packed store falls ever further behind, so it may not start ahead.
        if (a.stride() == b.stride() && a.packing() == Packing.NONE && b.packing() == Packing.NONE) {
            return atSafeDistance(a, b);
        }
        if (a.stride() == -b.stride()) {
            return a.stride() > 0 ? neverMeet(a, b) : neverMeet(b, a);
        }
        return staysBelow(a, b).apply(Op.OR, staysBelow(b, a));
    }

    /** One test of their distance, which many pairs have in common where a loop works inwards from both ends of its rows. */
    private Node neverMeet(Group rising, Group falling) {
        Node gap =
                falling.start().minus(rising.start()).plus(falling.extent() - 1).toNode();
        Node travelled = trips.apply(Op.SUB, 1).to(Op.ZEXT, gap.type()).apply(Op.MUL, 2 * rising.stride());
        return travelled.apply(Op.ADD, rising.extent() + falling.extent() - 2).apply(Op.ULT, gap);
    }

    /** A table that starts at a constant index of another variable's array is hardly ever part of the output. */
    private static boolean isWhole(Group a, Group b) {
        Group table = a.stride() == 0 ? a : b;
        return table.start().terms().isEmpty()
                && !a.lowest().memory().equals(b.lowest().memory());
    }

    private Node atSafeDistance(Group a, Group b) {
        Danger danger = new Danger();
        addConflicts(danger, a, b, 1);
        addConflicts(danger, b, a, -1);
        Linear distance = a.start().minus(b.start());
        Node step = graph.leaf(Op.STEP, Type.I32, 0).apply(Op.MAX, 2).to(Op.ZEXT, distance.type());
        Node growth = step.apply(Op.SUB, 2).apply(Op.MUL, Math.abs(a.stride()));
        Node down = danger.growsDown ? growth : growth.constant(0);
        Node up = danger.growsUp ? growth : growth.constant(0);
        Node width = down.apply(Op.ADD, up).apply(Op.ADD, danger.high - danger.low);
        Node outside = width.apply(Op.ULT, distance.plus(-danger.low).toNode().apply(Op.ADD, down));
        boolean coversZero = (danger.growsDown || danger.low <= 0) && (danger.growsUp || danger.high >= 0);
        return coversZero && !danger.inPlace ? distance.toNode().apply(Op.EQ, 0).apply(Op.OR, outside) : outside;
    }

    /** Adds the conflicts of one group's stores. The sign is that of its start in the distance. */
    private static void addConflicts(Danger danger, Group written, Group group, int sign) {
        long stride = written.stride();
        for (Access store : written.stores()) {
            for (Access other : group.accesses()) {
                long ahead = group.offsetOf(other) - written.offsetOf(store);
                int nearest = other.nearestConflictWith(store);
                for (int later = nearest; later <= 1; later++) {
                    long from = sign * (ahead + later * stride - store.length() + 1);
                    long to = sign * (ahead + later * stride + other.length() - 1);
                    danger.low = Math.min(danger.low, Math.min(from, to));
                    danger.high = Math.max(danger.high, Math.max(from, to));
                }
                danger.growsUp |= sign * stride > 0;
                danger.growsDown |= sign * stride < 0;
                danger.inPlace |= other.firstOverlap(store, ahead, stride, nearest) != Integer.MAX_VALUE;
            }
        }
    }

    private Node staysBelow(Group low, Group high) {
        boolean trails = high.stores().isEmpty() && low.stride() > 0 && low.stride() <= high.stride();
        if (!trails) {
            return edge(high, false).apply(Op.LT, edge(low, true)).apply(Op.NOT);
        }
        // The loads run away from the stores, as when pixels are packed in place, so the first iterations decide.
        long lead = Long.MAX_VALUE;
        for (Access store : low.stores()) {
            for (Access load : high.accesses()) {
                long read = high.offsetOf(load) + load.nearestConflictWith(store) * high.stride();
                lead = Math.min(lead, read - low.offsetOf(store) - store.length());
            }
        }
        return low.start().minus(high.start()).toNode().apply(Op.LT, lead + 1);
    }

    /** The lowest position of the whole run, or the one after its highest. */
    private Node edge(Group group, boolean upper) {
        Node edge = group.start().plus(upper ? group.extent() : 0).toNode();
        Node travelled = trips.apply(Op.SUB, 1).to(Op.ZEXT, edge.type()).apply(Op.MUL, group.stride());
        return upper == group.stride() > 0 ? edge.apply(Op.ADD, travelled) : edge;
    }
}
