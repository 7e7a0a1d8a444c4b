package dev.weft.tests.harness;

import dev.weft.tests.harness.Case.Range;
import java.lang.reflect.Array;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** Random numbers and arrays of them. */
final class Values {
    private static final long[] INTEGER_EDGES = {
        0,
        1,
        -1,
        2,
        127,
        -128,
        128,
        255,
        256,
        32767,
        -32768,
        32768,
        65535,
        65536,
        Integer.MAX_VALUE,
        Integer.MIN_VALUE,
        0xFFFF_FFFFL,
        Long.MAX_VALUE,
        Long.MIN_VALUE
    };
    private static final double[] REAL_EDGES = {
        0.0,
        -0.0,
        1,
        -1,
        0.5,
        -0.5,
        1.5,
        2.5,
        255.5,
        32768,
        0x1p31,
        -0x1p31,
        3e9,
        -3e9,
        0x1p63,
        1e19,
        -1e19,
        Double.NaN,
        Double.POSITIVE_INFINITY,
        Double.NEGATIVE_INFINITY,
        Float.MIN_VALUE,
        Float.MAX_VALUE,
        Double.MIN_VALUE,
        -Double.MAX_VALUE
    };

    private final SplittableRandom random;
    private final @Nullable Range range;
    private final boolean edges;

    Values(SplittableRandom random, @Nullable Range range, boolean edges) {
        this.random = random;
        this.range = range;
        this.edges = edges;
    }

    Object scalar(Class<?> type) {
        return Array.get(array(type, 1), 0);
    }

    Object array(Class<?> elementType, int length) {
        Object array = Array.newInstance(elementType, length);
        for (int i = 0; i < length; i++) {
            switch (array) {
                case float[] floats -> floats[i] = (float) real();
                case double[] doubles -> doubles[i] = real();
                default -> setInteger(array, i, integer());
            }
        }
        return array;
    }

    /** A table in which each bit of the index toggles a fixed pattern. */
    Object affineTable(Class<?> elementType, int length) {
        long[] entries = new long[length];
        Object table = Array.newInstance(elementType, length);
        for (int i = 0; i < length; i++) {
            int lowest = Integer.lowestOneBit(i);
            entries[i] = i == lowest ? random.nextLong() : entries[lowest] ^ entries[i - lowest] ^ entries[0];
            setInteger(table, i, entries[i]);
        }
        return table;
    }

    private long integer() {
        boolean edge = edges && random.nextBoolean();
        if (range != null) {
            int limit = random.nextBoolean() ? range.min() : range.max();
            return edge ? limit : random.nextLong(range.min(), range.max() + 1L);
        }
        return edge ? INTEGER_EDGES[random.nextInt(INTEGER_EDGES.length)] : random.nextLong();
    }

    private double real() {
        if (range != null) {
            return random.nextDouble(range.min(), range.max());
        }
        return edges && random.nextBoolean()
                ? REAL_EDGES[random.nextInt(REAL_EDGES.length)]
                : random.nextDouble(-300, 300);
    }

    private static void setInteger(Object array, int index, long value) {
        switch (array) {
            case boolean[] booleans -> booleans[index] = (value & 1) != 0;
            case byte[] bytes -> bytes[index] = (byte) value;
            case short[] shorts -> shorts[index] = (short) value;
            case char[] chars -> chars[index] = (char) value;
            case int[] ints -> ints[index] = (int) value;
            case long[] longs -> longs[index] = value;
            default ->
                throw new IllegalArgumentException(
                        "a case cannot take a " + array.getClass().getTypeName());
        }
    }
}
