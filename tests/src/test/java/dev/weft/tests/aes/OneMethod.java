package dev.weft.tests.aes;

/**
 * One method does both directions, in place on big-endian words, with its five tables as parameters. Swapping two words
 * of the block and of each key turns its ShiftRows into the inverse.
 */
@SuppressWarnings("OperatorPrecedence") // Spelled as real engines are.
final class OneMethod {
    private static final int[] E0 = Fips197.roundTable(true, 0);
    private static final int[] E1 = Fips197.roundTable(true, 1);
    private static final int[] E2 = Fips197.roundTable(true, 2);
    private static final int[] E3 = Fips197.roundTable(true, 3);
    private static final int[] BOX = Fips197.sbox(true);
    private static final int[] D0 = Fips197.roundTable(false, 0);
    private static final int[] D1 = Fips197.roundTable(false, 1);
    private static final int[] D2 = Fips197.roundTable(false, 2);
    private static final int[] D3 = Fips197.roundTable(false, 3);
    private static final int[] INVERSE_BOX = Fips197.sbox(false);

    private final int[] keys;
    private final int[] inverseKeys;
    private final int rounds;

    OneMethod(byte[] key) {
        keys = Fips197.forwardKeys(true, key);
        inverseKeys = Fips197.forwardKeys(false, key);
        rounds = keys.length / 4 - 1;
        for (int at = 0; at < inverseKeys.length; at += 4) {
            swap(inverseKeys, at);
        }
    }

    void encryptAll(int[] words) {
        for (int at = 0; at < words.length; at += 4) {
            cryptBlock(words, at, keys, E0, E1, E2, E3, BOX);
        }
    }

    void decryptAll(int[] words) {
        for (int at = 0; at < words.length; at += 4) {
            swap(words, at);
            cryptBlock(words, at, inverseKeys, D0, D1, D2, D3, INVERSE_BOX);
            swap(words, at);
        }
    }

    private static void swap(int[] words, int at) {
        int second = words[at + 1];
        words[at + 1] = words[at + 3];
        words[at + 3] = second;
    }

    private void cryptBlock(int[] words, int at, int[] key, int[] t0, int[] t1, int[] t2, int[] t3, int[] box) {
        int a = words[at] ^ key[0];
        int b = words[at + 1] ^ key[1];
        int c = words[at + 2] ^ key[2];
        int d = words[at + 3] ^ key[3];
        int k = 4;
        for (int round = 1; round < rounds; round++) {
            int e = t0[a >>> 24] ^ t1[b >> 16 & 255] ^ t2[c >> 8 & 255] ^ t3[d & 255] ^ key[k++];
            int f = t0[b >>> 24] ^ t1[c >> 16 & 255] ^ t2[d >> 8 & 255] ^ t3[a & 255] ^ key[k++];
            int g = t0[c >>> 24] ^ t1[d >> 16 & 255] ^ t2[a >> 8 & 255] ^ t3[b & 255] ^ key[k++];
            d = t0[d >>> 24] ^ t1[a >> 16 & 255] ^ t2[b >> 8 & 255] ^ t3[c & 255] ^ key[k++];
            a = e;
            b = f;
            c = g;
        }
        words[at] = last(box, a, b, c, d) ^ key[k];
        words[at + 1] = last(box, b, c, d, a) ^ key[k + 1];
        words[at + 2] = last(box, c, d, a, b) ^ key[k + 2];
        words[at + 3] = last(box, d, a, b, c) ^ key[k + 3];
    }

    private static int last(int[] box, int a, int b, int c, int d) {
        return box[a >>> 24] << 24 | box[b >> 16 & 255] << 16 | box[c >> 8 & 255] << 8 | box[d & 255];
    }
}
