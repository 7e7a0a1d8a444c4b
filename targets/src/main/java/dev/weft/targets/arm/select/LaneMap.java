package dev.weft.targets.arm.select;

import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Bytes;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * What one MVE access can do: the low {@code element} bytes of each lane correspond to an offset in memory.
 *
 * @param offsets for each lane, or {@link #UNUSED}
 */
record LaneMap(int lane, int element, List<Integer> offsets) {
    static final int UNUSED = Integer.MIN_VALUE;

    private static final int SIZE = Selector.SIZE;

    /**
     * The maps that fit, with the widest lanes first.
     *
     * @param memory for each byte of the register, its offset in memory or UNUSED
     * @param alignment the size of the array's elements: MVE faults on an access that is not aligned
     */
    static List<LaneMap> all(int[] memory, int alignment) {
        return IntStream.of(4, 2, 1)
                .boxed()
                .flatMap(lane -> IntStream.of(1, 2, 4)
                        .filter(element -> element <= Math.min(lane, alignment))
                        .mapToObj(element -> of(memory, lane, element)))
                .flatMap(Optional::stream)
                .toList();
    }

    private static Optional<LaneMap> of(int[] memory, int lane, int element) {
        int[] offsets = new int[SIZE / lane];
        Arrays.fill(offsets, UNUSED);
        for (int i = 0; i < SIZE; i++) {
            if (memory[i] != UNUSED) {
                int start = memory[i] - i % lane;
                if (i % lane >= element
                        || start % element != 0
                        || (offsets[i / lane] != UNUSED && offsets[i / lane] != start)) {
                    return Optional.empty();
                }
                offsets[i / lane] = start;
            }
        }
        return Optional.of(
                new LaneMap(lane, element, Arrays.stream(offsets).boxed().toList()));
    }

    IntStream used() {
        return IntStream.range(0, offsets.size()).filter(i -> offsets.get(i) != UNUSED);
    }

    /** Where lane 0 is, or would be, in a contiguous access. */
    int start() {
        int first = used().findFirst().orElseThrow();
        return offsets.get(first) - first * element;
    }

    boolean isContiguous() {
        return used().allMatch(i -> offsets.get(i) == start() + i * element);
    }

    int lowest() {
        return used().map(offsets::get).min().orElseThrow();
    }

    /** Whether a lane can hold each offset from a base. */
    boolean reachesFrom(int base) {
        return used().allMatch(i -> offsets.get(i) - base < 1L << (8 * lane));
    }

    Bytes offsetsFrom(int base) {
        return Bytes.of(SIZE, Type.integer(lane), i -> offsets.get(i) == UNUSED ? 0 : (long) offsets.get(i) - base);
    }

    /** For each byte of the register, its lane's offset, or {@code otherwise}. */
    int[] byByte(int otherwise) {
        return IntStream.range(0, SIZE)
                .map(i -> offsets.get(i / lane) == UNUSED ? otherwise : offsets.get(i / lane))
                .toArray();
    }
}
