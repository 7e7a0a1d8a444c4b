package dev.weft.lowering.stream;

import dev.weft.lowering.analysis.Linear;
import dev.weft.lowering.analysis.Place;
import dev.weft.lowering.analysis.Slopes;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Packing;
import dev.weft.lowering.ir.Space;
import dev.weft.lowering.ir.Stream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Related accesses that lie close together, lowest first. Distances are in the elements of their space. */
record Group(List<Access> accesses) {
    /** Accesses that are further apart than this, and than their stride, would not share a vector. */
    private static final int MAX_GAP_BYTES = 64;

    private static final int MAX_TABLE_GAP_BYTES = 1024;

    static List<Group> of(List<Access> accesses) {
        Map<Place, List<Access>> families = new LinkedHashMap<>();
        for (Access access : accesses) {
            families.computeIfAbsent(access.place().family(), _ -> new ArrayList<>())
                    .add(access);
        }
        List<Group> groups = new ArrayList<>();
        for (List<Access> family : families.values()) {
            family.sort(
                    Comparator.comparingLong(access -> access.place().position().constant()));
            Group whole = new Group(family);
            long gap = whole.stride() == 0 && !whole.isIndexed() ? MAX_TABLE_GAP_BYTES : MAX_GAP_BYTES;
            long reach = Math.max(gap / whole.elementSize(), Math.abs(whole.stride()));
            int from = 0;
            for (int i = 1; i <= family.size(); i++) {
                if (i == family.size() || !isNear(family.get(i - 1), family.get(i), reach)) {
                    groups.add(new Group(List.copyOf(family.subList(from, i))));
                    from = i;
                }
            }
        }
        return groups;
    }

    private static boolean isNear(Access lower, Access higher, long reach) {
        long distance =
                higher.place().position().constant() - lower.place().position().constant();
        return distance >= 0 && distance <= reach + lower.length();
    }

    Place lowest() {
        return accesses.getFirst().place();
    }

    Packing packing() {
        return accesses.getFirst().packing();
    }

    boolean isIndexed() {
        return accesses.getFirst().isIndexed();
    }

    /** Of an indexed group: zero, unless a step's iterations lie side by side. */
    long stride() {
        Place lowest = lowest();
        if (!isIndexed()) {
            return lowest.position().slope();
        }
        Node iteration = lowest.memory().graph().iteration();
        return Slopes.of(lowest.position().toNode(), iteration)
                .filter(slope -> slope.isConstant() && !Slopes.moves(lowest.memory(), iteration))
                .map(Node::immediate)
                .filter(slope -> IndexedAccesses.isNear(slope, lowest.space()))
                .orElse(0L);
    }

    Linear start() {
        return lowest().position().start();
    }

    long offsetOf(Access access) {
        return access.place().distanceFrom(lowest());
    }

    long extent() {
        return accesses.stream()
                .mapToLong(access -> offsetOf(access) + access.length())
                .max()
                .orElseThrow();
    }

    List<Access> stores() {
        return accesses.stream().filter(Access::isStore).toList();
    }

    private int bytes(long elements) {
        return Math.toIntExact(elements * elementSize());
    }

    /** In bytes. */
    int offsetInStream(Access access) {
        return bytes(lead() + offsetOf(access));
    }

    Stream toStream() {
        Node start = (isIndexed() ? lowest().position() : start()).plus(-lead()).toNode();
        return new Stream(
                lowest().space(), lowest().memory(), start, bytes(stride()), bytes(lead() + extent()), packing());
    }

    /**
     * A read of {@code a[4*i + 3]} gets a stream from {@code a[4*i]}, which can be aligned. That element is in the array
     * whenever the other is, since the index is 3 more than a multiple of 4.
     */
    private long lead() {
        long stride = stride();
        if (lowest().space() == Space.RAW
                || isIndexed()
                || !stores().isEmpty()
                || stride <= 1
                || Long.bitCount(stride) != 1
                || start().terms().values().stream().anyMatch(factor -> factor % stride != 0)) {
            return 0;
        }
        long lead = Math.floorMod(start().constant(), stride);
        return lead + extent() <= stride ? lead : 0;
    }

    private int elementSize() {
        return lowest().space().element().bytes();
    }
}
