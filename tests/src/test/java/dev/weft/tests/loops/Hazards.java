package dev.weft.tests.loops;

import dev.weft.tests.harness.Case;
import dev.weft.tests.harness.Case.Count;
import dev.weft.tests.harness.Case.Expect;
import dev.weft.tests.harness.Case.Length;
import dev.weft.tests.harness.Case.Offset;
import dev.weft.tests.harness.Case.Range;
import dev.weft.tests.harness.Case.Table;

/** Shapes that have made vectorizers give wrong answers. */
@SuppressWarnings({"OperatorPrecedence", "NarrowingCompoundAssignment"}) // Spelled as in real code.
final class Hazards {
    private Hazards() {}

    /** Source and target may be one array, a few elements apart. */
    @Case
    static void swapPairs(
            @Length(per = 2) byte[] from, @Offset int f, @Length(per = 2) byte[] to, @Offset int t, @Count int n) {
        for (int i = 0; i < n; i++) {
            to[t + 2 * i] = from[f + 2 * i + 1];
            to[t + 2 * i + 1] = (byte) (from[f + 2 * i] + 1);
        }
    }

    /** In one array, the faster cursor overtakes the slower. */
    @Case
    static void unequalStrides(
            @Length(per = 2) byte[] from, @Offset int f, @Length(per = 2) byte[] to, @Offset int t, @Count int n) {
        for (int i = 0; i < n; i++) {
            byte v = from[f + i];
            to[t + 2 * i] = v;
            to[t + 2 * i + 1] = (byte) ~v;
        }
    }

    /** In one array, the cursors meet in the middle. */
    @Case
    static void oppositeDirections(short[] from, short[] to, @Count int n) {
        for (int i = 0; i < n; i++) to[n - 1 - i] = (short) (from[i] + 1);
    }

    @Case(Expect.ANYTHING)
    static void runningRgb(@Length(per = 3) byte[] row) {
        for (int i = 3; i + 2 < row.length; i += 3) {
            row[i] += row[i - 3];
            row[i + 1] += row[i - 2];
            row[i + 2] += row[i - 1];
        }
    }

    @Case(Expect.ANYTHING)
    static void echo(@Length(per = 2, plus = 20) short[] pcm) {
        for (int i = 20; i < pcm.length; i += 2) {
            pcm[i] += pcm[i - 19] >> 1;
            pcm[i + 1] += pcm[i - 20] >> 1;
        }
    }

    @Case(Expect.ANYTHING)
    static void storeThenLoad(@Length(per = 3) int[] a, @Length(per = 3) int[] b) {
        for (int i = 1; i + 1 < a.length; i += 3) {
            a[i] = b[i] | 1;
            a[i - 1] &= 0xFF;
            a[i] += a[i + 1];
        }
    }

    @Case(Expect.ANYTHING)
    static void overlappingStores(int[] in, @Length(per = 2, plus = 1) int[] out) {
        for (int i = 0; i < in.length; i++) {
            out[2 * i] = in[i];
            out[2 * i + 1] = -in[i];
            out[2 * i + 2] = 7;
        }
    }

    /** The main loop loads up to five vectors before it stores one, and the check for overlap must allow for them all. */
    @Case(compile = "#shifted", validOnly = true)
    static void overlapAtEveryDistance(@Length(plus = 90) int[] samples, @Count int n) {
        for (int distance = 90; distance > 0; distance -= 3) {
            shifted(samples, 0, samples, distance, n);
        }
    }

    private static void shifted(int[] in, int from, int[] out, int to, int n) {
        for (int i = 0; i < n; i++) out[to + i] = Integer.reverseBytes(in[from + i]) + 1;
    }

    /** The loop reads further than it writes, and a partial step must not write that far. */
    @Case
    static void readsAheadInPlace(@Length(per = 2) byte[] in, @Length(plus = 1) byte[] out, @Count int n) {
        for (int i = 0; i < n; i++) out[i] = (byte) (out[i + 1] - in[2 * i]);
    }

    /** Each iteration's second store lands beyond the next iteration's first. */
    @Case(Expect.ANYTHING)
    static void staggeredStores(@Length(per = 2) byte[] in, @Length(per = 2, plus = 4) int[] out, @Count int n) {
        for (int i = 0; i < n; i++) {
            out[2 * i] = in[2 * i];
            out[2 * i + 3] = in[2 * i + 1];
        }
    }

    /** A rotate of the sign-extended int, not of the byte. */
    @Case
    static void notAByteRotate(@Length(per = 2) byte[] in, byte[] out, @Range(max = 63) int distance) {
        for (int i = 0; i < out.length; i++) out[i] = (byte) (in[2 * i] << distance | in[2 * i] >>> -distance);
    }

    @Case
    static void mixedSigns(char[] c, @Length(per = 2) short[] s) {
        for (int i = 0; i < c.length; i++) c[i] = (char) (c[i] + (s[2 * i] >>> 3) + (c[i] > s[2 * i + 1] ? 1 : 0));
    }

    @Case
    static void specialFloats(@Length(per = 2) float[] xy, float[] out, int[] whole) {
        for (int i = 0; i < out.length; i++) {
            float x = xy[2 * i], y = xy[2 * i + 1];
            out[i] = !(x >= y) ? Math.min(x, y) : -y;
            whole[i] = (int) x;
        }
    }

    /** With a short target, the stores before the exception must happen, and none after it. */
    @Case
    static void spread(byte[] in, @Length(per = 3) byte[] out) {
        for (int i = 0; i < in.length; i++) {
            out[3 * i] = in[i];
            out[3 * i + 1] = (byte) ~in[i];
            out[3 * i + 2] = 0;
        }
    }

    @Case(Expect.ANYTHING)
    static void gaps(@Length(per = 4, plus = -3) short[] in, @Length(per = 2, plus = -1) short[] out, @Count int n) {
        for (int i = 0; i < n; i++) out[2 * i] = in[4 * i];
    }

    /** The division and the load are valid only where the guard holds. */
    @Case(Expect.ANYTHING)
    static void guarded(@Range(min = -4, max = 4) int[] a, int[] b, int[] out) {
        for (int i = 0; i < a.length; i++) {
            if (a[i] != 0) out[i] = 1000 / a[i] + b[i];
        }
    }

    /** The load throws on a short array though nothing uses its value. */
    @SuppressWarnings("UnusedVariable")
    @Case
    static void deadLoad(@Length(per = 2) byte[] in, byte[] unread, byte[] out) {
        for (int i = 0; i < out.length; i++) {
            byte ignored = unread[i];
            out[i] = in[2 * i];
        }
    }

    /** The loop may overwrite what looks invariant. */
    @Case
    static void invariantInTheTarget(
            @Length(per = 2) int[] in, @Length(plus = 50) int[] scale, @Length(plus = 50) int[] out, @Count int n) {
        for (int i = 0; i < n; i++) out[i] = in[2 * i] * scale[40];
    }

    /** The counter passes the largest int before the limit is reached, unless the arrays end first. */
    @Case(Expect.ANYTHING)
    static void counterNearOverflow(@Length(per = 2) byte[] in, byte[] out, @Count int n) {
        int first = Integer.MAX_VALUE - n + 1;
        for (int i = first, j = 0; i >= first; i++, j++) out[j] = in[2 * j];
    }

    @Case(Expect.ANYTHING)
    static void prefixSums(@Length(per = 2) byte[] in, int[] out) {
        int sum = 0;
        for (int i = 0; i < out.length; i++) {
            sum += in[2 * i];
            out[i] = sum;
        }
    }

    @Case(Expect.ANYTHING)
    static void previousElement(byte[] in, byte[] out) {
        int previous = 0;
        for (int i = 0; i < in.length; i++) {
            int current = in[i];
            out[i] = (byte) (current - previous);
            previous = current;
        }
    }

    @Case(Expect.DECLINED)
    static void histogram(byte[] data, @Table(256) int[] counts) {
        for (byte b : data) counts[b & 255]++;
    }
}
