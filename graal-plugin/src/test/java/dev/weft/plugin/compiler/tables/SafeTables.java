package dev.weft.plugin.compiler.tables;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.IntSupplier;

/** Each nested class has a TABLE that cannot change. */
@SuppressWarnings("unused")
final class SafeTables {
    private SafeTables() {}

    static final class Literal {
        private static final int[] TABLE = {1, 2};

        int get(int i) {
            return TABLE[i] + TABLE.length;
        }
    }

    static final class FilledInPlace {
        private static final long[][] TABLE = new long[2][8];

        static {
            for (int i = 0; i < 8; i++) {
                TABLE[0][i] = i;
                TABLE[1][i] ^= TABLE[0][i];
            }
            Arrays.fill(TABLE[0], 1);
        }
    }

    static final class FromAFactoryThatAlsoMakesAnOpenTable {
        private static final int[] TABLE = Elsewhere.make();
        static final int[] OPEN = Elsewhere.make();
    }

    static final class FromEncodedText {
        private static final byte[] TABLE = "01".getBytes(StandardCharsets.US_ASCII);
    }

    static final class FromAString {
        private static final char[] TABLE = "01".toCharArray();
    }

    static final class ReadThroughLocalsAndHelpers {
        private static final int[][] TABLE = {{1, 2}, {3}};

        int get(boolean first, int[] other) {
            int[] row = first ? TABLE[0] : other;
            return pick(1L, Objects.requireNonNull(row)) + Elsewhere.first(TABLE[1]);
        }

        private int pick(long index, int[] row) {
            return row[(int) index];
        }
    }

    static final class Copied {
        private static final int[] TABLE = {1, 2};

        int[] copy(int[] into) {
            System.arraycopy(TABLE, 0, into, 0, 2);
            int[] copy = TABLE.clone();
            copy[0]++;
            return copy;
        }
    }

    static final class RowCopied {
        private static final int[][] TABLE = {{1, 2}, {3}};

        int[] copy() {
            return TABLE[0].clone();
        }
    }

    static final class ReadBesideDynamicCalls {
        private static final int[] TABLE = {1, 2};
        private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);

        static {
            describe(new byte[4]);
        }

        static String describe(byte[] bytes) {
            IntSupplier first = () -> TABLE[0];
            return "entry " + TABLE[(int) INT.get(bytes, first.getAsInt() - 1) + ("" + bytes.length).length()];
        }
    }

    static final class LocalReused {
        private static final int[] TABLE = {1, 2};

        int get() {
            int[] array = TABLE;
            int first = array[0];
            array = new int[1];
            array[0] = first;
            return array[0];
        }
    }
}
