package dev.weft.tests.aes;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.stream.IntStream;

/** The tables and key schedules that the test engines are made from. Words are big-endian, and every array is new. */
@SuppressWarnings("OperatorPrecedence") // Spelled as real engines are.
final class Fips197 {
    private Fips197() {}

    static int[] sbox(boolean forward) {
        int[] powers = IntStream.iterate(1, x -> times(x, 3)).limit(255).toArray();
        int[] box = new int[256];
        for (int i = -1; i < 255; i++) {
            int x = i < 0 ? 0 : powers[i];
            int reciprocal = i < 0 ? 0 : powers[(255 - i) % 255];
            int spread = reciprocal ^ reciprocal << 1 ^ reciprocal << 2 ^ reciprocal << 3 ^ reciprocal << 4;
            int y = (spread ^ spread >> 8 ^ 0x63) & 255;
            box[forward ? x : y] = forward ? y : x;
        }
        return box;
    }

    static byte[] sboxBytes(boolean forward) {
        ByteBuffer bytes = ByteBuffer.allocate(256);
        Arrays.stream(sbox(forward)).forEach(entry -> bytes.put((byte) entry));
        return bytes.array();
    }

    /** What a byte in a row contributes to its column in one round. */
    static int[] roundTable(boolean forward, int row) {
        return Arrays.stream(sbox(forward))
                .map(y -> Integer.rotateRight(column(forward, y), 8 * row))
                .toArray();
    }

    static int[] littleEndian(int[] words) {
        return Arrays.stream(words).map(Integer::reverseBytes).toArray();
    }

    static int[] schedule(byte[] key) {
        int[] box = sbox(true);
        int length = key.length / 4;
        int[] words = new int[4 * (length + 7)];
        ByteBuffer.wrap(key).asIntBuffer().get(words, 0, length);
        for (int i = length, constant = 1; i < words.length; i++) {
            int last = words[i - 1];
            if (i % length == 0) {
                last = substitute(box, Integer.rotateLeft(last, 8)) ^ constant << 24;
                constant = times(constant, 2);
            } else if (length == 8 && i % length == 4) {
                last = substitute(box, last);
            }
            words[i] = words[i - length] ^ last;
        }
        return words;
    }

    /** The keys of the equivalent inverse cipher, still in the order of encryption. */
    static int[] inverseSchedule(byte[] key) {
        int[] words = schedule(key);
        for (int i = 4; i < words.length - 4; i++) {
            int mixed = 0;
            for (int row = 0; row < 4; row++) {
                mixed ^= Integer.rotateRight(column(false, words[i] >>> (24 - 8 * row) & 255), 8 * row);
            }
            words[i] = mixed;
        }
        return words;
    }

    /** The round keys in the order in which they are used. */
    static int[] forwardKeys(boolean encrypt, byte[] key) {
        if (encrypt) {
            return schedule(key);
        }
        int[] words = inverseSchedule(key);
        return IntStream.range(0, words.length)
                .map(i -> words[words.length - 4 - (i & -4) + (i & 3)])
                .toArray();
    }

    private static int substitute(int[] box, int word) {
        return box[word >>> 24] << 24 | box[word >> 16 & 255] << 16 | box[word >> 8 & 255] << 8 | box[word & 255];
    }

    private static int column(boolean forward, int y) {
        return forward
                ? times(y, 2) << 24 | y << 16 | y << 8 | times(y, 3)
                : times(y, 14) << 24 | times(y, 9) << 16 | times(y, 13) << 8 | times(y, 11);
    }

    private static int times(int a, int b) {
        return b == 0 ? 0 : (b & 1) * a ^ times(a << 1 ^ (a >> 7) * 0x11b, b >> 1);
    }
}
