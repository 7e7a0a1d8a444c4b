package dev.weft.tests.loops;

import dev.weft.tests.harness.Case;
import dev.weft.tests.harness.Case.Count;
import dev.weft.tests.harness.Case.Expect;
import dev.weft.tests.harness.Case.Length;
import dev.weft.tests.harness.Case.Offset;
import dev.weft.tests.harness.Case.Range;

/** Sums of sums, polynomial hashes, and bits that are shifted in. */
final class Checksums {
    private static final int BASE = 65521;

    private Checksums() {}

    @Case
    static int adlerInChunks(byte[] data, int adler) {
        int a = adler & 0xffff;
        int b = adler >>> 16;
        int at = 0;
        while (at < data.length) {
            for (int end = Math.min(data.length, at + 3800); at < end; at++) {
                a += data[at] & 255;
                b += a;
            }
            a %= BASE;
            b %= BASE;
        }
        return b << 16 | a;
    }

    @Case
    static int adlerWithEachRemainder(byte[] data, @Range(max = BASE - 1) int a, @Range(max = BASE - 1) int b) {
        for (byte x : data) {
            a = (a + (x & 255)) % BASE;
            b = (b + a) % BASE;
        }
        return b << 16 ^ a;
    }

    @Case
    static int fletcherBySubtraction(byte[] data, @Range(max = 254) int a, @Range(max = 254) int b) {
        for (byte x : data) {
            a += x & 255;
            if (a >= 255) a -= 255;
            b += a;
            if (b > 254) b -= 255;
        }
        return b << 16 ^ a;
    }

    @Case
    static long fletcherOfWords(int[] data) {
        long a = 0;
        long b = 0;
        for (int x : data) {
            a = (a + (x & 0xffffffffL)) % 0xffffffffL;
            b = (b + a) % 0xffffffffL;
        }
        return b << 32 | a;
    }

    @Case
    static int fletcherOfChars(char[] data, int a, int b) {
        for (char x : data) {
            a = (a + x) & 0xffff;
            b = (short) (b + a);
        }
        return b * 65599 + a;
    }

    @Case
    static long unrolledInLongs(@Length(per = 4) byte[] data, long a, long b) {
        for (int i = 0; i + 3 < data.length; ) {
            b += a += data[i++] & 255;
            b += a += data[i++] & 255;
            b += a += data[i++] & 255;
            b += a += data[i++] & 255;
        }
        return b * 65599 + a;
    }

    @Case
    static int rollingSumOfSignedBytes(byte[] data, @Offset int from, @Count int n) {
        int a = 0;
        int b = 0;
        for (int i = from + n - 1; i >= from; i--) {
            b += a;
            a += data[i] + 31;
        }
        return b * 65599 + a;
    }

    @Case(compile = "$Adler#update")
    static int adlerInFields(short[] data, int a, int b) {
        Adler adler = new Adler();
        adler.a = a;
        adler.b = b;
        adler.update(data);
        return adler.b * 65599 + adler.a;
    }

    static final class Adler {
        int a;
        int b;

        void update(short[] data) {
            for (short x : data) {
                a += x;
                b += a;
            }
        }
    }

    /** The first sum wraps at 32 bits and the second at 64, so the first is needed in each iteration. */
    @Case(Expect.ANYTHING)
    static long secondSumIsWider(int[] data, int a) {
        long b = 0;
        for (int x : data) b += a += x;
        return b * 65599 + a;
    }

    @Case(Expect.DECLINED)
    static int remainderOfSignedBytes(byte[] data) {
        int sum = 0;
        for (byte x : data) sum = (sum + x) % 251;
        return sum;
    }

    @Case
    static int hashOfBytes(byte[] data, int hash) {
        for (byte x : data) hash = 31 * hash + x;
        return hash;
    }

    @Case
    static int hashByShifts(char[] text) {
        int hash = 5381;
        for (int i = text.length - 1; i >= 0; i--) hash = (hash << 5) + hash + text[i];
        return hash;
    }

    @Case
    static long longHash(byte[] data, long hash) {
        for (byte x : data) hash = (hash + (x & 255)) * 1099511628211L;
        return hash;
    }

    @Case
    static int hashUnrolledAndMasked(@Length(per = 3) int[] data, int hash) {
        for (int i = 0; i + 2 < data.length; i += 3) {
            hash = (hash * 131 + data[i]) & 0x7fffffff;
            hash = (hash * 131 - data[i + 1]) & 0x7fffffff;
            hash = (hash * 131 + (data[i + 2] == 0 ? 7 : data[i + 2] >>> 3)) & 0x7fffffff;
        }
        return hash;
    }

    @Case
    static int hashWhileCopying(byte[] in, byte[] out) {
        int hash = 1;
        int sum = 0;
        for (int i = 0; i < in.length; i++) {
            out[i] = (byte) (in[i] ^ 32);
            hash = 31 * hash + out[i];
            sum += in[i];
        }
        return hash ^ sum;
    }

    @Case(Expect.DECLINED)
    static int hashWithXor(byte[] data) {
        int hash = 0x811c9dc5;
        for (byte x : data) hash = (hash ^ (x & 255)) * 16777619;
        return hash;
    }

    @Case
    static int bitsShiftedIn(int[] data, int limit, int bits) {
        for (int x : data) {
            bits <<= 1;
            if (x > limit) bits |= 1;
        }
        return bits;
    }

    @Case
    static long bitsByPosition(byte[] data, byte key) {
        long bits = 0;
        for (int i = 0; i < data.length; i++) {
            if (data[i] > key) bits ^= 1L << i;
        }
        return bits;
    }

    @Case
    static void bitsOfEachByte(@Length(per = 8) byte[] gray, byte[] bits, @Range(max = 255) int limit) {
        for (int i = 0; i < bits.length; i++) {
            int packed = 0;
            for (int bit = 0; bit < 8; bit++) packed = packed << 1 | ((gray[8 * i + bit] & 255) > limit ? 1 : 0);
            bits[i] = (byte) packed;
        }
    }

    @Case
    static int bitsFlushedWhenFull(int[] values, byte[] bits) {
        int packed = 0;
        int count = 0;
        int at = 0;
        for (int value : values) {
            packed = packed << 1 | value >>> 31;
            if (++count == 8) {
                bits[at++] = (byte) packed;
                packed = 0;
                count = 0;
            }
        }
        return packed;
    }

    @Case
    static void bitsOredIntoPlace(short[] values, byte[] bits) {
        for (int i = 0; i < values.length; i++) bits[i >> 3] |= (byte) ((values[i] > 0 ? 1 : 0) << (i & 7));
    }
}
