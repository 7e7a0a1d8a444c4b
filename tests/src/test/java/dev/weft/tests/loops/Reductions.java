package dev.weft.tests.loops;

import dev.weft.tests.harness.Case;
import dev.weft.tests.harness.Case.Count;
import dev.weft.tests.harness.Case.Expect;
import dev.weft.tests.harness.Case.Length;
import dev.weft.tests.harness.Case.Offset;
import dev.weft.tests.harness.Case.Range;

/** Sums, counts and extremes, with widening and under conditions. */
@SuppressWarnings({"OperatorPrecedence", "NarrowingCompoundAssignment"}) // Spelled as in real code.
final class Reductions {
    private Reductions() {}

    @Case
    static int sumOfBytes(byte[] in) {
        int sum = 0;
        for (byte b : in) sum += b & 255;
        return sum;
    }

    @Case
    static long longSumOfBytes(byte[] in, long start) {
        long sum = start;
        for (byte b : in) sum += b;
        return sum;
    }

    @Case
    static byte checksum(@Length(per = 2) byte[] in) {
        byte sum = 0;
        for (int i = 0; i < in.length; i += 2) sum -= in[i];
        return sum;
    }

    @Case
    static int countAbove(byte[] samples, @Range(min = 100, max = 150) int threshold) {
        int count = 0;
        for (byte s : samples) {
            if ((s & 255) > threshold) count++;
        }
        return count;
    }

    @Case
    static int countMatches(@Range(max = 3) char[] a, @Range(max = 3) char[] b) {
        int count = 0;
        for (int i = 0; i < a.length; i++) count += a[i] == b[i] ? 1 : 0;
        return count;
    }

    @Case
    static long sumOfPositives(int[] in) {
        long sum = 0;
        for (int v : in) {
            if (v > 0) sum += v;
        }
        return sum;
    }

    @Case
    static int sumOfAbsoluteDifferences(byte[] a, @Offset int at, byte[] b, @Count int n) {
        int sum = 0;
        for (int i = 0; i < n; i++) sum += Math.abs((a[at + i] & 255) - (b[i] & 255));
        return sum;
    }

    @Case
    static int byteDot(byte[] a, byte[] b) {
        int sum = 0;
        for (int i = 0; i < a.length; i++) sum += a[i] * b[i];
        return sum;
    }

    @Case
    static int squaredDistance(byte[] a, byte[] b) {
        int sum = 0;
        for (int i = 0; i < a.length; i++) {
            int d = a[i] - b[i];
            sum += d * d;
        }
        return sum;
    }

    @Case
    static long energy(@Length(per = 2) short[] stereo) {
        long sum = 0;
        for (int i = 0; i < stereo.length; i += 2)
            sum += (long) stereo[i] * stereo[i] + (long) stereo[i + 1] * stereo[i + 1];
        return sum;
    }

    @Case
    static int xorOfWords(@Length(per = 2) byte[] in) {
        int parity = 0;
        for (int i = 0; i + 1 < in.length; i += 2) parity ^= in[i] << 8 | in[i + 1] & 255;
        return parity;
    }

    /** Also a CRC, of a kind that must not be taken for one. */
    @Case
    static int xorBesideSum(int[] a, @Length(per = 2) int[] b) {
        int parity = 0, sum = 0;
        for (int i = 0; i < a.length; i++) {
            parity ^= a[i];
            sum += b[2 * i];
        }
        return 31 * parity + sum;
    }

    @Case
    static int commonBits(@Length(per = 3) int[] in) {
        int all = -1, any = 0;
        for (int i = 0; i < in.length; i += 3) {
            all &= in[i] | in[i + 1] | in[i + 2];
            any |= in[i] & in[i + 1] & in[i + 2];
        }
        return 31 * all + any;
    }

    @Case
    static int extremesByBranch(byte[] in) {
        int min = 255, max = 0;
        for (byte b : in) {
            int v = b & 255;
            if (v < min) min = v;
            if (v > max) max = v;
        }
        return max << 8 | min;
    }

    @Case
    static int peak(@Length(per = 2) short[] stereo, @Range(min = -70_000, max = 70_000) int start) {
        int peak = start;
        for (int i = 0; i < stereo.length; i += 2) peak = Math.max(peak, Math.abs(stereo[i]));
        return peak;
    }

    @Case
    static int smallestOdd(int[] in) {
        int min = Integer.MAX_VALUE;
        for (int v : in) {
            if ((v & 1) != 0 && v < min) min = v;
        }
        return min;
    }

    @Case
    static long sumsPerChannel(@Length(per = 3) byte[] rgb) {
        int r = 0, g = 0, b = 0;
        for (int p = 0; p < rgb.length; p += 3) {
            r += rgb[p] & 255;
            g += rgb[p + 1] & 255;
            b += rgb[p + 2] & 255;
        }
        return (long) r << 40 ^ (long) g << 20 ^ b;
    }

    @Case
    static int storeAndCount(int[] in, short[] out) {
        int clipped = 0;
        for (int i = 0; i < in.length; i++) {
            int v = in[i] >> 15;
            if (v != (short) v) {
                v = v < 0 ? Short.MIN_VALUE : Short.MAX_VALUE;
                clipped++;
            }
            out[i] = (short) v;
        }
        return clipped;
    }

    @Case(passes = "min-max-pairs")
    static long minimumElseMaximum(@Length(plus = 1) short[] samples) {
        int min = samples[0] & 0xffff;
        int max = samples[0] & 0xffff;
        for (int i = 1; i < samples.length; i++) {
            int sample = samples[i] & 0xffff;
            if (sample < min) min = sample;
            else if (sample > max) max = sample;
        }
        return (long) min << 32 | (max & 0xffffffffL);
    }

    @Case(passes = "min-max-pairs")
    static long signedMinimumElseMaximum(int[] samples, int first) {
        int min = first;
        int max = first;
        for (int sample : samples) {
            if (sample < min) min = sample;
            else if (sample > max) max = sample;
        }
        return (long) min << 32 | (max & 0xffffffffL);
    }

    /** Half of its calls start with the two out of order, where the {@code else} matters. */
    @Case(passes = "min-max-pairs")
    static float maximumElseMinimum(float[] samples, float firstMin, float firstMax) {
        float min = firstMin;
        float max = firstMax;
        for (float sample : samples) {
            if (sample > max) max = sample;
            else if (sample < min) min = sample;
        }
        return max + 3 * min;
    }

    /** These are no plain minimum and maximum, but a new record is rare enough to be a detour. */
    @Case(Expect.ANYTHING)
    static long extremesThatStartOutOfOrder(int[] samples) {
        int min = Integer.MAX_VALUE;
        int max = Integer.MIN_VALUE;
        for (int sample : samples) {
            if (sample < min) min = sample;
            else if (sample > max) max = sample;
        }
        return (long) min << 32 | (max & 0xffffffffL);
    }
}
