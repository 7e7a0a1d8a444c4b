package dev.weft.tests.aes;

import java.util.Arrays;

/**
 * An S-box for each instance, MixColumns in word arithmetic, and a row for each round key. It decrypts as the standard
 * first describes, with the key added before the columns are unmixed.
 */
@SuppressWarnings("OperatorPrecedence") // Spelled as real engines are.
final class NoTables implements Engine {
    private int[][] keys = {};
    private byte[] box = {};
    private boolean encrypting;

    @Override
    public void init(boolean encrypt, byte[] key) {
        int[] words = Fips197.schedule(key);
        encrypting = encrypt;
        box = Fips197.sboxBytes(encrypt);
        keys = new int[words.length / 4][];
        Arrays.setAll(keys, round -> Arrays.copyOfRange(words, 4 * round, 4 * round + 4));
    }

    @Override
    public void process(byte[] in, int from, byte[] out, int to) {
        if (encrypting) {
            encrypt(in, from, out, to);
        } else {
            decrypt(in, from, out, to);
        }
    }

    byte[] box() {
        return box;
    }

    int[][] keys() {
        return keys;
    }

    private void encrypt(byte[] in, int from, byte[] out, int to) {
        int round = 0;
        int s0 = Words.big(in, from) ^ keys[round][0];
        int s1 = Words.big(in, from + 4) ^ keys[round][1];
        int s2 = Words.big(in, from + 8) ^ keys[round][2];
        int s3 = Words.big(in, from + 12) ^ keys[round][3];
        while (++round < keys.length - 1) {
            int t0 = mix(substitute(s0, s1, s2, s3)) ^ keys[round][0];
            int t1 = mix(substitute(s1, s2, s3, s0)) ^ keys[round][1];
            int t2 = mix(substitute(s2, s3, s0, s1)) ^ keys[round][2];
            int t3 = mix(substitute(s3, s0, s1, s2)) ^ keys[round][3];
            s0 = t0;
            s1 = t1;
            s2 = t2;
            s3 = t3;
        }
        Words.putBig(out, to, substitute(s0, s1, s2, s3) ^ keys[round][0]);
        Words.putBig(out, to + 4, substitute(s1, s2, s3, s0) ^ keys[round][1]);
        Words.putBig(out, to + 8, substitute(s2, s3, s0, s1) ^ keys[round][2]);
        Words.putBig(out, to + 12, substitute(s3, s0, s1, s2) ^ keys[round][3]);
    }

    private void decrypt(byte[] in, int from, byte[] out, int to) {
        int round = keys.length - 1;
        int s0 = Words.big(in, from) ^ keys[round][0];
        int s1 = Words.big(in, from + 4) ^ keys[round][1];
        int s2 = Words.big(in, from + 8) ^ keys[round][2];
        int s3 = Words.big(in, from + 12) ^ keys[round][3];
        while (--round > 0) {
            int t0 = substitute(s0, s3, s2, s1) ^ keys[round][0];
            int t1 = substitute(s1, s0, s3, s2) ^ keys[round][1];
            int t2 = substitute(s2, s1, s0, s3) ^ keys[round][2];
            int t3 = substitute(s3, s2, s1, s0) ^ keys[round][3];
            s0 = unmix(t0);
            s1 = unmix(t1);
            s2 = unmix(t2);
            s3 = unmix(t3);
        }
        Words.putBig(out, to, substitute(s0, s3, s2, s1) ^ keys[round][0]);
        Words.putBig(out, to + 4, substitute(s1, s0, s3, s2) ^ keys[round][1]);
        Words.putBig(out, to + 8, substitute(s2, s1, s0, s3) ^ keys[round][2]);
        Words.putBig(out, to + 12, substitute(s3, s2, s1, s0) ^ keys[round][3]);
    }

    private int substitute(int a, int b, int c, int d) {
        return box[a >>> 24] << 24
                ^ (box[b >> 16 & 255] & 255) << 16
                ^ (box[c >> 8 & 255] & 255) << 8
                ^ box[d & 255] & 255;
    }

    private static int twice(int column) {
        return (column & 0x7f7f7f7f) << 1 ^ (column >>> 7 & 0x01010101) * 27;
    }

    private static int mix(int column) {
        int pairs = column ^ Integer.rotateLeft(column, 8);
        return twice(pairs) ^ Integer.rotateLeft(column, 8) ^ Integer.rotateLeft(pairs, 16);
    }

    private static int unmix(int column) {
        return mix(column ^ twice(twice(column ^ Integer.rotateLeft(column, 16))));
    }
}
