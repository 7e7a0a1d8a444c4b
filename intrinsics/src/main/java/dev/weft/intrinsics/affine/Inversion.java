package dev.weft.intrinsics.affine;

import dev.weft.lowering.ir.AesField;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * How to take the index of a table into AES's field, so that each entry is an affine function of its reciprocal.
 *
 * <p>Such a table shows its field. Counted from the pole, whose image is zero, adding two entries and looking up their
 * sum gives {@code 1 / (1/a + 1/b)}, and from that Hua's identity gives {@code a * a / c}. This is enough to raise an
 * index to any power, and the powers of a root of AES's polynomial are the basis that is wanted.
 *
 * @param offset the image of index 0
 */
record Inversion(ByteMap linear, int offset) {
    static final int ENTRIES = 256;

    /** Entries may have any width. The result is proved on all of them. */
    static Optional<Inversion> of(List<Long> entries) {
        Map<Long, Integer> indexOf = new HashMap<>();
        IntStream.range(0, ENTRIES).forEach(index -> indexOf.put(entries.get(index), index));
        if (indexOf.size() != ENTRIES) {
            return Optional.empty();
        }
        // The entries must make an affine space. Their coordinates in it are then a permutation of the bytes.
        int[] indexAt = new int[ENTRIES];
        int[] coordinates = new int[ENTRIES];
        for (int size = 1, next = 1; size < ENTRIES; size *= 2) {
            while (coordinates[next] != 0) {
                next++;
            }
            long direction = entries.get(next) ^ entries.getFirst();
            for (int at = 0; at < size; at++) {
                Integer index = indexOf.get(entries.get(indexAt[at]) ^ direction);
                if (index == null) {
                    return Optional.empty();
                }
                indexAt[size + at] = index;
                coordinates[index] = size + at;
            }
        }
        return IntStream.range(0, ENTRIES)
                .mapToObj(pole -> new Field(coordinates, indexAt, pole).inversion())
                .flatMap(Optional::stream)
                .findFirst();
    }

    int apply(int index) {
        return (int) linear.imageOf(index) ^ offset;
    }

    /**
     * For each byte that {@code core} can give, the entry whose index leads to it, if that is an affine function.
     *
     * @param core the reciprocal, or a permutation that is affine in it
     */
    Optional<long[]> entriesBy(IntUnaryOperator core, IntToLongFunction entry) {
        long[] entries = new long[ENTRIES];
        for (int index = 0; index < ENTRIES; index++) {
            entries[core.applyAsInt(apply(index))] = entry.applyAsLong(index);
        }
        for (int x = 1; x < ENTRIES; x++) {
            int bit = Integer.lowestOneBit(x);
            if (entries[x] != (entries[bit] ^ entries[x ^ bit] ^ entries[0])) {
                return Optional.empty();
            }
        }
        return Optional.of(entries);
    }

    /** The arithmetic that a table has if a guess at its pole is right. An element is an index XOR the pole. */
    private static final class Field {
        /** Any element but zero will do, since scaling the argument only scales the reciprocal. */
        private static final int ONE = 1;

        private final int[] coordinates;
        private final int[] indexAt;
        private final int pole;

        Field(int[] coordinates, int[] indexAt, int pole) {
            this.coordinates = coordinates;
            this.indexAt = indexAt;
            this.pole = pole;
        }

        Optional<Inversion> inversion() {
            // Squaring is linear, which few wrong poles can feign.
            for (int x = 2; x < 16; x++) {
                if (squareOver(x, ONE) != (squareOver(x & (x - 1), ONE) ^ squareOver(x & -x, ONE))) {
                    return Optional.empty();
                }
            }
            return IntStream.range(2, ENTRIES)
                    .mapToObj(this::withRoot)
                    .flatMap(Optional::stream)
                    .findFirst();
        }

        private Optional<Inversion> withRoot(int root) {
            int[] powers = new int[Byte.SIZE + 1];
            powers[0] = ONE;
            powers[1] = root;
            int polynomial = 0;
            for (int i = 0; i < powers.length; i++) {
                powers[i] = i < 2 ? powers[i] : squareOver(powers[i - 1], powers[i - 2]);
                polynomial ^= (AesField.POLYNOMIAL >> i & 1) * powers[i];
            }
            return polynomial != 0
                    ? Optional.empty()
                    : ByteMap.withColumns(bit -> powers[bit])
                            .inverse()
                            .map(linear -> new Inversion(linear, (int) linear.imageOf(pole)))
                            .filter(guess -> guess.entriesBy(AesField::reciprocal, index -> coordinates[index])
                                    .isPresent());
        }

        private int squareOver(int a, int c) {
            if (a == 0 || a == c) {
                return a;
            }
            int sumOfReciprocals = coordinates[a ^ pole] ^ coordinates[a ^ c ^ pole] ^ coordinates[pole];
            return a ^ indexAt[sumOfReciprocals] ^ pole;
        }
    }
}
