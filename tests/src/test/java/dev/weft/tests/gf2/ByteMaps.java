package dev.weft.tests.gf2;

import dev.weft.tests.harness.Case;
import dev.weft.tests.harness.Case.Count;
import dev.weft.tests.harness.Case.Length;
import dev.weft.tests.harness.Case.Table;

/** Affine maps in their many spellings, and code that only looks like them. */
@SuppressWarnings({"OperatorPrecedence", "NarrowingCompoundAssignment"}) // Spelled as in real code.
final class ByteMaps {
    private ByteMaps() {}

    private static final byte[] TIMES_9 = new byte[256];
    private static final byte[] ALMOST_TIMES_9 = new byte[256];

    static {
        for (int i = 0; i < 256; i++) {
            TIMES_9[i] = (byte) multiply(i, 9);
            ALMOST_TIMES_9[i] = (byte) multiply(i == 200 ? 0 : i, 9);
        }
    }

    static int multiply(int a, int b) {
        int product = 0;
        for (int bit = 0; bit < 8; bit++) {
            if ((b >> bit & 1) != 0) product ^= a;
            a = (a & 0x80) != 0 ? a << 1 ^ 0x11b : a << 1;
        }
        return product;
    }

    @Case
    static void rotateXor(byte[] in, byte[] out) {
        for (int i = 0; i < in.length; i++) {
            int v = in[i] & 255;
            out[i] = (byte) ((v << 2 | v >> 6) ^ 0xAA);
        }
    }

    @Case(passes = "affine")
    static void fromGrayCode(byte[] data) {
        for (int i = 0; i < data.length; i++) {
            int v = data[i] & 255;
            for (int shift = 1; shift < 8; shift *= 2) v ^= v >> shift;
            data[i] = (byte) v;
        }
    }

    @Case(passes = "affine")
    static void timesAConstant(byte[] in, byte[] out) {
        for (int i = 0; i < in.length; i++) out[i] = (byte) multiply(in[i] & 255, 0x57);
    }

    @Case(passes = "affine")
    static void twoInputs(byte[] a, byte[] b, byte[] out) {
        for (int i = 0; i < out.length; i++) out[i] = (byte) (multiply(a[i] & 255, 14) ^ multiply(b[i] & 255, 11));
    }

    @Case
    static void reverseInts(int[] in, int[] out) {
        for (int i = 0; i < in.length; i++) {
            int v = in[i];
            v = v >>> 1 & 0x55555555 | (v & 0x55555555) << 1;
            v = v >>> 2 & 0x33333333 | (v & 0x33333333) << 2;
            v = v >>> 4 & 0x0F0F0F0F | (v & 0x0F0F0F0F) << 4;
            out[i] = Integer.reverseBytes(v);
        }
    }

    @Case
    static void parity(byte[] in, byte[] out) {
        for (int i = 0; i < in.length; i++) out[i] = (byte) (in[i] & 0x7F | Integer.bitCount(in[i] & 0x7F) << 7);
    }

    @Case
    static void spreadBits(byte[] in, short[] out) {
        for (int i = 0; i < in.length; i++) {
            int v = in[i] & 255;
            v = (v | v << 4) & 0x0F0F;
            v = (v | v << 2) & 0x3333;
            out[i] = (short) ((v | v << 1) & 0x5555);
        }
    }

    @Case(passes = "affine-table")
    static void constantTable(byte[] in, byte[] out) {
        for (int i = 0; i < in.length; i++) out[i] = TIMES_9[in[i] & 255];
    }

    @Case
    static void oneChangedEntry(byte[] in, byte[] out) {
        for (int i = 0; i < in.length; i++) out[i] = ALMOST_TIMES_9[in[i] & 255];
    }

    @Case(passes = "affine-table")
    static void translate(@Table(value = 256, affine = true) byte[] table, byte[] in, byte[] out) {
        for (int i = 0; i < in.length; i++) out[i] = table[in[i] & 255];
    }

    /** The guess fails, and the general version takes over. */
    @Case
    static void translateByAnyTable(@Table(256) byte[] table, byte[] in, byte[] out) {
        for (int i = 0; i < in.length; i++) out[i] = table[in[i] & 255];
    }

    @Case(passes = "affine-table")
    static void twoRows(
            @Table(value = 256, affine = true) byte[] first,
            @Table(value = 256, affine = true) byte[] second,
            @Length(per = 2) byte[] pairs,
            byte[] out,
            @Count int n) {
        for (int i = 0; i < n; i++) out[i] = (byte) (first[pairs[2 * i] & 255] ^ second[pairs[2 * i + 1] & 255]);
    }

    @Case
    static void withACarry(byte[] in, byte[] out) {
        for (int i = 0; i < in.length; i++) out[i] = (byte) multiply(multiply(in[i] & 255, 5) + 1 & 255, 7);
    }

    @Case
    static void withAProductOfBits(byte[] in, byte[] out) {
        for (int i = 0; i < in.length; i++) {
            int v = in[i] & 255;
            out[i] = (byte) multiply(v ^ v >> 7 & v, 7);
        }
    }
}
