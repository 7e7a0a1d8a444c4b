package dev.weft.tests.arm;

import dev.weft.tests.harness.Case;
import dev.weft.tests.harness.Case.Count;
import dev.weft.tests.harness.Case.Length;
import dev.weft.tests.harness.Case.Range;
import dev.weft.tests.harness.Case.Table;

/** What only ahead-of-time code has to do: the code around a loop, and a loop with few registers and one predicate. */
@SuppressWarnings("OperatorPrecedence") // Spelled as in real code.
final class Wholes {
    private static final short[] GAINS = {3, -7, 1000, 31};

    private Wholes() {}

    @Case
    static void readsBeforeItWrites(@Length(plus = 1) int[] a) {
        int first = a[0];
        for (int i = 0; i < a.length; i++) a[i] += first;
    }

    @Case
    static int readsAfterItWrites(@Length(plus = 1) int[] a) {
        int before = a[0];
        for (int i = 0; i < a.length; i++) a[i] *= 3;
        return a[0] - before;
    }

    @Case
    static int returnsEarly(short[] a, @Range(min = -2, max = 2) int mode) {
        if (mode < 0) return -1;
        if (mode == 2) throw new IllegalArgumentException();
        int sum = mode;
        for (short value : a) sum += value;
        return sum > 0 ? sum : 7;
    }

    @Case
    static void storesItsSum(byte[] a, @Table(2) long[] out, @Range(max = 2) int slot) {
        long sum = 0;
        for (byte value : a) sum += value;
        out[slot] = sum;
    }

    @Case
    static int mean(int[] a) {
        int sum = 0;
        for (int value : a) sum += value;
        return sum / a.length;
    }

    @Case
    static void testsAtTheBottom(char[] a, char[] b) {
        int i = 0;
        do {
            b[i] = (char) (a[i] * 5);
        } while (++i < a.length);
    }

    @Case
    static int hasTwoLimits(byte[] a, byte[] b, @Range(max = 90) int most) {
        int i = 0;
        for (; i < a.length && i < most; i++) b[i] = (byte) ~a[i];
        return i;
    }

    @Case
    static void picksAGain(short[] a, @Range(max = 3) int which) {
        int gain = GAINS[which];
        for (int i = 0; i < a.length; i++) a[i] = (short) (a[i] * gain >> 4);
    }

    @Case
    static long computesWithLongs(long[] a, long x, long y, int count) {
        long k = (x * y - (x >> count) ^ y << count) + (y >>> count) + x / 10 + y % 24;
        k += Math.min(x, y) + Long.bitCount(x) + Long.numberOfLeadingZeros(y >>> 20) + Long.reverse(x) + Math.abs(y);
        long most = Long.MIN_VALUE;
        for (long value : a) most = Math.max(most, (value * k >> 9) - (value << 35) + (value >>> 40));
        return most == x ? y : most + k;
    }

    @Case
    static double computesWithFloats(double[] a, float[] b, float x, double y, int z) {
        double k = Math.sqrt(Math.abs(y)) / x + Math.fma(x, x, (float) z) - Math.max(y, x) + (int) y;
        for (int i = 0; i < a.length; i++) {
            a[i] = b[i] < a[i] ? a[i] * k : Math.min(b[i], a[i] / 3);
        }
        return -k;
    }

    @Case
    static boolean takesManyArguments(
            float f, double d, byte b, long l, float g, int[] a, char c, long m, boolean flag, int[] out, short s) {
        int k = (int) (f + d * g) + b + (int) (l >> 30) + c + (int) (m >> 17) + s;
        int all = 0;
        for (int i = 0; i < a.length; i++) {
            out[i] = a[i] + k;
            all ^= a[i];
        }
        return flag ^ (all < 0);
    }

    @Case
    static void sortsBySign(int[] a, int[] negative, int[] positive, int[] seen) {
        for (int i = 0; i < a.length; i++) {
            if (a[i] < 0) {
                negative[i] = a[i];
            } else {
                positive[i] = a[i];
                seen[i] = 1;
            }
        }
    }

    /** A comparison of floats has no opposite, so the second store needs an Else. */
    @Case
    static void splitsAtAThreshold(float[] a, float[] below, float[] rest, float threshold) {
        for (int i = 0; i < a.length; i++) {
            float value = a[i];
            if (value < threshold) {
                below[i] = value;
            } else {
                rest[i] = value;
            }
        }
    }

    /** All twenty members are live at once, which is more than either unit has registers. */
    @Case
    static void spills(
            @Length(per = 4) int[] a,
            @Length(per = 4) int[] b,
            @Length(per = 4) int[] c,
            @Length(per = 4) int[] d,
            @Length(per = 4) int[] e,
            @Count int n) {
        for (int i = 0; i < 4 * n; i += 4) {
            int x = a[i] * b[i + 1] + c[i + 2] * d[i + 3] - e[i];
            int y = (a[i + 1] ^ b[i + 2]) * (c[i + 3] | d[i]) + e[i + 1];
            int z = Math.max(a[i + 2], b[i + 3]) - Math.min(c[i], d[i + 1]) * e[i + 2];
            int w = (a[i + 3] >> 3) + (b[i] << 5) + (c[i + 1] & d[i + 2]) + e[i + 3];
            e[i] = x * a[i + 3] + y * b[i + 2] + z * c[i + 1] + w * d[i];
            e[i + 1] = (x ^ a[i + 2]) + (y | b[i + 1]) + (z & c[i]) + (w - d[i + 3]);
            e[i + 2] = x - a[i + 1] * b[i] + y * c[i + 3] * d[i + 2];
            e[i + 3] = Math.min(z + a[i], w + b[i + 3]) ^ (c[i + 2] + d[i + 1]);
        }
    }
}
