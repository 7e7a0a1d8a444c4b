package dev.weft.lowering.stream;

import dev.weft.lowering.analysis.Linear;
import dev.weft.lowering.analysis.Place;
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
            long gap = whole.stride() == 0 ? MAX_TABLE_GAP_BYTES : MAX_GAP_BYTES;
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

    long stride() {
        return lowest().position().slope();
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

    int bytes(long elements) {
        return Math.toIntExact(elements * elementSize());
    }

    Stream toStream() {
        return new Stream(lowest().space(), lowest().memory(), start().toNode(), bytes(stride()), bytes(extent()));
    }

    private int elementSize() {
        return lowest().space().element().bytes();
    }
}
