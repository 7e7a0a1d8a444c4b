package dev.weft.tests.loops;

import dev.weft.tests.harness.Case;
import dev.weft.tests.harness.Case.Count;

/** Tables that are a reciprocal between affine maps. These are in SM4's field, whose polynomial is not AES's. */
@SuppressWarnings("OperatorPrecedence") // Spelled as in real code.
public final class SBoxes {
    private SBoxes() {}

    private static final byte[] BOX = new byte[256];
    private static final byte[] TWO_SWAPPED = new byte[256];
    private static final int[] MIXED = new int[256];

    static {
        for (int i = 0; i < 256; i++) {
            int s = affine(reciprocal(affine(i)));
            BOX[i] = (byte) s;
            TWO_SWAPPED[i == 7 ? 200 : i == 200 ? 7 : i] = (byte) s;
            MIXED[i] = s ^ s << 2 ^ s << 10 ^ s << 18 ^ s << 24;
        }
    }

    private static int affine(int x) {
        int spread = x ^ x << 1 ^ x << 3 ^ x << 6 ^ x << 7;
        return (spread ^ spread >> 8 ^ 0xd3) & 255;
    }

    private static int reciprocal(int x) {
        int power = 1;
        for (int i = 0; i < 254; i++) {
            int product = 0;
            for (int bit = 7; bit >= 0; bit--) product = product << 1 ^ (product >> 7) * 0x1f5 ^ (x >> bit & 1) * power;
            power = product;
        }
        return power;
    }

    @Case(passes = "s-boxes")
    static void substitute(byte[] in, byte[] out) {
        for (int i = 0; i < in.length; i++) out[i] = BOX[in[i] & 255];
    }

    @Case(passes = "s-boxes")
    static void roundByWideTable(int[] left, int[] right, @Count int n, int key) {
        for (int i = 0; i < n; i++) {
            int x = right[i] ^ key;
            left[i] ^= MIXED[x & 255] ^ Integer.rotateLeft(MIXED[x >>> 24], 24);
        }
    }

    @Case
    static void twoEntriesSwapped(byte[] in, byte[] out) {
        for (int i = 0; i < in.length; i++) out[i] = TWO_SWAPPED[in[i] & 255];
    }
}
