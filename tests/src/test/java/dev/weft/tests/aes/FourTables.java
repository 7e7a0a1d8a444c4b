package dev.weft.tests.aes;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.stream.IntStream;

/** Big-endian words through a VarHandle, four private tables, one round an iteration, and an unmasked int S-box. */
@SuppressWarnings("OperatorPrecedence") // Spelled as real engines are.
final class FourTables implements Engine {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
    private static final int[] E0 = new int[256];
    private static final int[] E1 = new int[256];
    private static final int[] E2 = new int[256];
    private static final int[] E3 = new int[256];
    private static final int[] E4 = new int[256];
    private static final int[] D0 = new int[256];
    private static final int[] D1 = new int[256];
    private static final int[] D2 = new int[256];
    private static final int[] D3 = new int[256];
    private static final int[] D4 = new int[256];

    static {
        int[][] forward = tables(true);
        int[][] backward = tables(false);
        for (int x = 0; x < 256; x++) {
            E0[x] = forward[0][x];
            E1[x] = forward[1][x];
            E2[x] = forward[2][x];
            E3[x] = forward[3][x];
            E4[x] = forward[4][x];
            D0[x] = backward[0][x];
            D1[x] = backward[1][x];
            D2[x] = backward[2][x];
            D3[x] = backward[3][x];
            D4[x] = backward[4][x];
        }
    }

    private int[] keys = {};
    private boolean encrypting;

    @Override
    public void init(boolean encrypt, byte[] key) {
        encrypting = encrypt;
        keys = Fips197.forwardKeys(encrypt, key);
    }

    @Override
    public void process(byte[] in, int from, byte[] out, int to) {
        if (encrypting) {
            encrypt(in, from, out, to);
        } else {
            decrypt(in, from, out, to);
        }
    }

    private void encrypt(byte[] in, int from, byte[] out, int to) {
        int s0 = (int) WORDS.get(in, from) ^ keys[0];
        int s1 = (int) WORDS.get(in, from + 4) ^ keys[1];
        int s2 = (int) WORDS.get(in, from + 8) ^ keys[2];
        int s3 = (int) WORDS.get(in, from + 12) ^ keys[3];
        int k = 4;
        for (; k < keys.length - 4; k += 4) {
            int t0 = E0[s0 >>> 24] ^ E1[s1 >>> 16 & 255] ^ E2[s2 >>> 8 & 255] ^ E3[s3 & 255] ^ keys[k];
            int t1 = E0[s1 >>> 24] ^ E1[s2 >>> 16 & 255] ^ E2[s3 >>> 8 & 255] ^ E3[s0 & 255] ^ keys[k + 1];
            int t2 = E0[s2 >>> 24] ^ E1[s3 >>> 16 & 255] ^ E2[s0 >>> 8 & 255] ^ E3[s1 & 255] ^ keys[k + 2];
            int t3 = E0[s3 >>> 24] ^ E1[s0 >>> 16 & 255] ^ E2[s1 >>> 8 & 255] ^ E3[s2 & 255] ^ keys[k + 3];
            s0 = t0;
            s1 = t1;
            s2 = t2;
            s3 = t3;
        }
        int t0 = last(E4, s0, s1, s2, s3) ^ keys[k];
        int t1 = last(E4, s1, s2, s3, s0) ^ keys[k + 1];
        int t2 = last(E4, s2, s3, s0, s1) ^ keys[k + 2];
        int t3 = last(E4, s3, s0, s1, s2) ^ keys[k + 3];
        WORDS.set(out, to, t0);
        WORDS.set(out, to + 4, t1);
        WORDS.set(out, to + 8, t2);
        WORDS.set(out, to + 12, t3);
    }

    private void decrypt(byte[] in, int from, byte[] out, int to) {
        int s0 = (int) WORDS.get(in, from) ^ keys[0];
        int s1 = (int) WORDS.get(in, from + 4) ^ keys[1];
        int s2 = (int) WORDS.get(in, from + 8) ^ keys[2];
        int s3 = (int) WORDS.get(in, from + 12) ^ keys[3];
        int k = 4;
        for (; k < keys.length - 4; k += 4) {
            int t0 = D0[s0 >>> 24] ^ D1[s3 >>> 16 & 255] ^ D2[s2 >>> 8 & 255] ^ D3[s1 & 255] ^ keys[k];
            int t1 = D0[s1 >>> 24] ^ D1[s0 >>> 16 & 255] ^ D2[s3 >>> 8 & 255] ^ D3[s2 & 255] ^ keys[k + 1];
            int t2 = D0[s2 >>> 24] ^ D1[s1 >>> 16 & 255] ^ D2[s0 >>> 8 & 255] ^ D3[s3 & 255] ^ keys[k + 2];
            int t3 = D0[s3 >>> 24] ^ D1[s2 >>> 16 & 255] ^ D2[s1 >>> 8 & 255] ^ D3[s0 & 255] ^ keys[k + 3];
            s0 = t0;
            s1 = t1;
            s2 = t2;
            s3 = t3;
        }
        int t0 = last(D4, s0, s3, s2, s1) ^ keys[k];
        int t1 = last(D4, s1, s0, s3, s2) ^ keys[k + 1];
        int t2 = last(D4, s2, s1, s0, s3) ^ keys[k + 2];
        int t3 = last(D4, s3, s2, s1, s0) ^ keys[k + 3];
        WORDS.set(out, to, t0);
        WORDS.set(out, to + 4, t1);
        WORDS.set(out, to + 8, t2);
        WORDS.set(out, to + 12, t3);
    }

    private static int[][] tables(boolean forward) {
        return IntStream.rangeClosed(0, 4)
                .mapToObj(row -> row < 4 ? Fips197.roundTable(forward, row) : Fips197.sbox(forward))
                .toArray(int[][]::new);
    }

    private static int last(int[] box, int a, int b, int c, int d) {
        return box[a >>> 24] << 24 | box[b >>> 16 & 255] << 16 | box[c >>> 8 & 255] << 8 | box[d & 255];
    }
}
