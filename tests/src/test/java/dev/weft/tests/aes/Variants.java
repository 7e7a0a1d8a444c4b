package dev.weft.tests.aes;

/** AES-128 that can be spoiled: by swapping two byte lanes, or by changing its table. */
@SuppressWarnings("OperatorPrecedence") // Spelled as real engines are.
final class Variants {
    static final int[] TABLE = Fips197.roundTable(true, 0);
    private static final byte[] BOX = Fips197.sboxBytes(true);

    private Variants() {}

    static void encrypt(boolean swapped, int[] keys, byte[] block) {
        int a = Words.big(block, 0) ^ keys[0];
        int b = Words.big(block, 4) ^ keys[1];
        int c = Words.big(block, 8) ^ keys[2];
        int d = Words.big(block, 12) ^ keys[3];
        for (int k = 4; k < 40; k += 4) {
            int e = column(a, swapped ? c : b, c, d) ^ keys[k];
            int f = column(b, swapped ? b : c, d, a) ^ keys[k + 1];
            int g = column(c, d, a, b) ^ keys[k + 2];
            d = column(d, a, b, c) ^ keys[k + 3];
            a = e;
            b = f;
            c = g;
        }
        Words.putBig(block, 0, last(a, b, c, d) ^ keys[40]);
        Words.putBig(block, 4, last(b, c, d, a) ^ keys[41]);
        Words.putBig(block, 8, last(c, d, a, b) ^ keys[42]);
        Words.putBig(block, 12, last(d, a, b, c) ^ keys[43]);
    }

    private static int column(int a, int b, int c, int d) {
        return TABLE[a >>> 24]
                ^ Integer.rotateRight(TABLE[b >> 16 & 255], 8)
                ^ Integer.rotateRight(TABLE[c >> 8 & 255], 16)
                ^ Integer.rotateRight(TABLE[d & 255], 24);
    }

    private static int last(int a, int b, int c, int d) {
        return BOX[a >>> 24] << 24
                | (BOX[b >> 16 & 255] & 255) << 16
                | (BOX[c >> 8 & 255] & 255) << 8
                | BOX[d & 255] & 255;
    }
}
