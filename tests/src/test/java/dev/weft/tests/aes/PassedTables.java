package dev.weft.tests.aes;

import java.util.Arrays;

/**
 * Its tables are parameters: one with rotates, and an S-box in every byte of an int. An iteration does two rounds, and
 * the last one leaves from the middle.
 */
@SuppressWarnings("OperatorPrecedence") // Spelled as real engines are.
final class PassedTables implements Engine {
    private int[] table = {};
    private int[] box = {};
    private int[] keys = {};
    private boolean encrypting;

    @Override
    public void init(boolean encrypt, byte[] key) {
        encrypting = encrypt;
        table = Fips197.roundTable(encrypt, 0);
        box = Arrays.stream(Fips197.sbox(encrypt)).map(y -> y * 0x01010101).toArray();
        keys = Fips197.forwardKeys(encrypt, key);
    }

    @Override
    public void process(byte[] in, int from, byte[] out, int to) {
        if (encrypting) {
            encrypt(table, box, keys, keys.length / 4 - 1, in, from, out, to);
        } else {
            decrypt(table, box, keys, keys.length / 4 - 1, in, from, out, to);
        }
    }

    int[] table() {
        return table;
    }

    private static void encrypt(
            int[] table, int[] box, int[] keys, int rounds, byte[] in, int from, byte[] out, int to) {
        int s0 = Words.big(in, from) ^ keys[0];
        int s1 = Words.big(in, from + 4) ^ keys[1];
        int s2 = Words.big(in, from + 8) ^ keys[2];
        int s3 = Words.big(in, from + 12) ^ keys[3];
        int k = 4;
        for (int pairs = rounds >> 1; ; k += 4) {
            int t0 = column(table, s0, s1, s2, s3) ^ keys[k];
            int t1 = column(table, s1, s2, s3, s0) ^ keys[k + 1];
            int t2 = column(table, s2, s3, s0, s1) ^ keys[k + 2];
            int t3 = column(table, s3, s0, s1, s2) ^ keys[k + 3];
            k += 4;
            if (--pairs == 0) {
                Words.putBig(out, to, last(box, t0, t1, t2, t3) ^ keys[k]);
                Words.putBig(out, to + 4, last(box, t1, t2, t3, t0) ^ keys[k + 1]);
                Words.putBig(out, to + 8, last(box, t2, t3, t0, t1) ^ keys[k + 2]);
                Words.putBig(out, to + 12, last(box, t3, t0, t1, t2) ^ keys[k + 3]);
                return;
            }
            s0 = column(table, t0, t1, t2, t3) ^ keys[k];
            s1 = column(table, t1, t2, t3, t0) ^ keys[k + 1];
            s2 = column(table, t2, t3, t0, t1) ^ keys[k + 2];
            s3 = column(table, t3, t0, t1, t2) ^ keys[k + 3];
        }
    }

    private static void decrypt(
            int[] table, int[] box, int[] keys, int rounds, byte[] in, int from, byte[] out, int to) {
        int s0 = Words.big(in, from) ^ keys[0];
        int s1 = Words.big(in, from + 4) ^ keys[1];
        int s2 = Words.big(in, from + 8) ^ keys[2];
        int s3 = Words.big(in, from + 12) ^ keys[3];
        int k = 4;
        for (int pairs = rounds >> 1; ; k += 4) {
            int t0 = column(table, s0, s3, s2, s1) ^ keys[k];
            int t1 = column(table, s1, s0, s3, s2) ^ keys[k + 1];
            int t2 = column(table, s2, s1, s0, s3) ^ keys[k + 2];
            int t3 = column(table, s3, s2, s1, s0) ^ keys[k + 3];
            k += 4;
            if (--pairs == 0) {
                Words.putBig(out, to, last(box, t0, t3, t2, t1) ^ keys[k]);
                Words.putBig(out, to + 4, last(box, t1, t0, t3, t2) ^ keys[k + 1]);
                Words.putBig(out, to + 8, last(box, t2, t1, t0, t3) ^ keys[k + 2]);
                Words.putBig(out, to + 12, last(box, t3, t2, t1, t0) ^ keys[k + 3]);
                return;
            }
            s0 = column(table, t0, t3, t2, t1) ^ keys[k];
            s1 = column(table, t1, t0, t3, t2) ^ keys[k + 1];
            s2 = column(table, t2, t1, t0, t3) ^ keys[k + 2];
            s3 = column(table, t3, t2, t1, t0) ^ keys[k + 3];
        }
    }

    private static int column(int[] table, int a, int b, int c, int d) {
        return table[a >>> 24]
                ^ Integer.rotateRight(table[b >> 16 & 255], 8)
                ^ Integer.rotateRight(table[c >> 8 & 255], 16)
                ^ Integer.rotateRight(table[d & 255], 24);
    }

    private static int last(int[] box, int a, int b, int c, int d) {
        return box[a >>> 24] & 0xff000000
                ^ box[b >> 16 & 255] & 0xff0000
                ^ box[c >> 8 & 255] & 0xff00
                ^ box[d & 255] & 0xff;
    }
}
