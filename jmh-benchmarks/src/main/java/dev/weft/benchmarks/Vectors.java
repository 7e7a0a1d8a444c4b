package dev.weft.benchmarks;

import java.util.function.IntPredicate;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.ShortVector;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorShape;
import jdk.incubator.vector.VectorShuffle;
import jdk.incubator.vector.VectorSpecies;

/** What the Vector API peers share. They all use the widest vectors that the CPU has. */
final class Vectors {
    static final VectorSpecies<Byte> BYTES = ByteVector.SPECIES_PREFERRED;
    static final VectorSpecies<Byte> HALF_BYTES = BYTES.withShape(VectorShape.forBitSize(BYTES.vectorBitSize() / 2));
    static final VectorSpecies<Short> SHORTS = ShortVector.SPECIES_PREFERRED;
    static final VectorSpecies<Integer> INTS = IntVector.SPECIES_PREFERRED;
    static final VectorSpecies<Float> FLOATS = FloatVector.SPECIES_PREFERRED;

    private Vectors() {}

    /**
     * How to collect one member of each group of three from three vectors. No two of them hold it in the same lane, so
     * two blends and one shuffle do it.
     */
    record Third<E>(VectorMask<E> fromSecond, VectorMask<E> fromThird, VectorShuffle<E> order) {
        static <E> Third<E> of(VectorSpecies<E> species, int member) {
            int lanes = species.length();
            return new Third<>(
                    mask(species, lane -> (lanes + lane) % 3 == member),
                    mask(species, lane -> (2 * lanes + lane) % 3 == member),
                    VectorShuffle.fromOp(species, lane -> (3 * lane + member) % lanes));
        }
    }

    static <E> VectorMask<E> mask(VectorSpecies<E> species, IntPredicate isSet) {
        boolean[] bits = new boolean[species.length()];
        for (int lane = 0; lane < bits.length; lane++) {
            bits[lane] = isSet.test(lane);
        }
        return VectorMask.fromArray(species, bits, 0);
    }

    /** Sixteen entries, {@code step} apart, at the start of a vector. */
    static ByteVector nibbleTable(byte[] table, int step) {
        byte[] entries = new byte[BYTES.length()];
        for (int i = 0; i < 16; i++) {
            entries[i] = table[i * step];
        }
        return ByteVector.fromArray(BYTES, entries, 0);
    }
}
