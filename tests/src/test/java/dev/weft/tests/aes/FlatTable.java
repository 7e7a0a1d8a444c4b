package dev.weft.tests.aes;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Little-endian words and one table of 1024. The state is in fields, which keep the input of the last round.
 * Decryption walks down its keys.
 */
@SuppressWarnings("OperatorPrecedence") // Spelled as real engines are.
final class FlatTable implements Engine {
    private static final int[] FORWARD = new int[1024];
    private static final int[] BACKWARD = new int[1024];
    private static final byte[] INVERSE_BOX = Fips197.sboxBytes(false);

    static {
        int[] forward = table(true);
        int[] backward = table(false);
        for (int i = 0; i < 1024; i++) {
            FORWARD[i] = forward[i];
            BACKWARD[i] = backward[i];
        }
    }

    private int[] keys = {};
    private int rounds;
    private boolean encrypting;
    private int s0;
    private int s1;
    private int s2;
    private int s3;
    private long blocks;

    @Override
    public void init(boolean encrypt, byte[] key) {
        encrypting = encrypt;
        keys = Fips197.littleEndian(encrypt ? Fips197.schedule(key) : Fips197.inverseSchedule(key));
        rounds = key.length / 4 + 6;
    }

    @Override
    public void process(byte[] in, int from, byte[] out, int to) {
        if (encrypting) {
            encrypt(in, from, out, to);
        } else {
            decrypt(in, from, out, to);
        }
    }

    long[] fields() {
        return new long[] {s0, s1, s2, s3, blocks};
    }

    private void encrypt(byte[] in, int from, byte[] out, int to) {
        int k = 0;
        s0 = Words.little(in, from) ^ keys[k++];
        s1 = Words.little(in, from + 4) ^ keys[k++];
        s2 = Words.little(in, from + 8) ^ keys[k++];
        s3 = Words.little(in, from + 12) ^ keys[k++];
        for (int round = rounds; round > 1; round--) {
            int t0 = column(FORWARD, s0, s1, s2, s3) ^ keys[k++];
            int t1 = column(FORWARD, s1, s2, s3, s0) ^ keys[k++];
            int t2 = column(FORWARD, s2, s3, s0, s1) ^ keys[k++];
            int t3 = column(FORWARD, s3, s0, s1, s2) ^ keys[k++];
            s0 = t0;
            s1 = t1;
            s2 = t2;
            s3 = t3;
        }
        Words.putLittle(out, to, lastFromTable(s0, s1, s2, s3) ^ keys[k++]);
        Words.putLittle(out, to + 4, lastFromTable(s1, s2, s3, s0) ^ keys[k++]);
        Words.putLittle(out, to + 8, lastFromTable(s2, s3, s0, s1) ^ keys[k++]);
        Words.putLittle(out, to + 12, lastFromTable(s3, s0, s1, s2) ^ keys[k++]);
        blocks++;
    }

    private void decrypt(byte[] in, int from, byte[] out, int to) {
        int k = 4 * rounds;
        s0 = Words.little(in, from) ^ keys[k];
        s1 = Words.little(in, from + 4) ^ keys[k + 1];
        s2 = Words.little(in, from + 8) ^ keys[k + 2];
        s3 = Words.little(in, from + 12) ^ keys[k + 3];
        for (k -= 4; k != 0; k -= 4) {
            int t0 = column(BACKWARD, s0, s3, s2, s1) ^ keys[k];
            int t1 = column(BACKWARD, s1, s0, s3, s2) ^ keys[k + 1];
            int t2 = column(BACKWARD, s2, s1, s0, s3) ^ keys[k + 2];
            int t3 = column(BACKWARD, s3, s2, s1, s0) ^ keys[k + 3];
            s0 = t0;
            s1 = t1;
            s2 = t2;
            s3 = t3;
        }
        Words.putLittle(out, to, lastFromBox(s0, s3, s2, s1) ^ keys[k]);
        Words.putLittle(out, to + 4, lastFromBox(s1, s0, s3, s2) ^ keys[k + 1]);
        Words.putLittle(out, to + 8, lastFromBox(s2, s1, s0, s3) ^ keys[k + 2]);
        Words.putLittle(out, to + 12, lastFromBox(s3, s2, s1, s0) ^ keys[k + 3]);
        blocks++;
    }

    private static int column(int[] table, int a, int b, int c, int d) {
        return table[a & 255] ^ table[256 + (b >> 8 & 255)] ^ table[512 | c >> 16 & 255] ^ table[768 + (d >>> 24)];
    }

    /** Each quarter of the table has the plain S-box in two of its bytes. */
    private static int lastFromTable(int a, int b, int c, int d) {
        return FORWARD[512 + (a & 255)] & 0xff
                ^ FORWARD[768 + (b >> 8 & 255)] & 0xff00
                ^ FORWARD[c >> 16 & 255] & 0xff0000
                ^ FORWARD[256 + (d >>> 24)] & 0xff000000;
    }

    private static int lastFromBox(int a, int b, int c, int d) {
        return INVERSE_BOX[a & 255] & 255
                | (INVERSE_BOX[b >> 8 & 255] & 255) << 8
                | (INVERSE_BOX[c >> 16 & 255] & 255) << 16
                | INVERSE_BOX[d >>> 24] << 24;
    }

    private static int[] table(boolean forward) {
        return Fips197.littleEndian(IntStream.range(0, 4)
                .flatMap(row -> Arrays.stream(Fips197.roundTable(forward, row)))
                .toArray());
    }
}
