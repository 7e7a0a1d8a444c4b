package dev.weft.intrinsics.bits;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntToLongFunction;

/**
 * A read from a table of known contents that is affine on every index that can occur.
 *
 * @param indices those indices
 */
public record AffineTable(BitForm value, List<Integer> indices) {
    private static final int MAX_ENTRIES = 1 << 16;

    /** Looks at each entry that the index can reach. All must be among the first {@code size}. */
    public static Optional<AffineTable> read(BitForm index, int size, IntToLongFunction entry) {
        long first = index.constant();
        if (first < 0 || first >= size) {
            return Optional.empty();
        }
        long firstEntry = entry.applyAsLong((int) first);
        // How the entry differs from the first, by how its index does. Each independent column doubles the map.
        Map<Long, Long> changes = new HashMap<>(Map.of(0L, 0L));
        List<Integer> indices = new ArrayList<>(List.of((int) first));
        for (BitForm.Term term : index.terms()) {
            long column = term.column();
            if (changes.containsKey(column)) {
                continue;
            }
            for (int known : List.copyOf(indices)) {
                long next = known ^ column;
                if (next < 0 || next >= size || indices.size() == MAX_ENTRIES) {
                    return Optional.empty();
                }
                long change = entry.applyAsLong((int) next) ^ firstEntry;
                changes.put(next ^ first, change);
                indices.add((int) next);
                if (change != (changeAt(changes, column) ^ changeAt(changes, known ^ first))) {
                    return Optional.empty();
                }
            }
        }
        BitForm value = index.xor(first).map(step -> changeAt(changes, step)).xor(firstEntry);
        return Optional.of(new AffineTable(value, indices));
    }

    private static long changeAt(Map<Long, Long> changes, long step) {
        return Objects.requireNonNull(changes.get(step));
    }
}
