package dev.weft.tests.loops;

import dev.weft.tests.harness.Case;
import dev.weft.tests.harness.Case.Count;
import dev.weft.tests.harness.Case.Expect;
import dev.weft.tests.harness.Case.Length;
import dev.weft.tests.harness.Case.Offset;
import dev.weft.tests.harness.Case.Range;

/** Loops of a Fourier transform: sums beside differences, and rows of one array that are walked from both ends. */
final class Butterflies {
    private Butterflies() {}

    @Case
    static void complexProducts(@Length(per = 2) double[] a, @Length(per = 2) double[] w, @Count int n) {
        for (int i = 0; i < 2 * n; i += 2) {
            double re = a[i] * w[i] - a[i + 1] * w[i + 1];
            a[i + 1] = w[i] * a[i + 1] + a[i] * w[i + 1];
            a[i] = re;
        }
    }

    /** Each twiddle factor is made from the one before. */
    @Case
    static void rowsFromBothEnds(
            @Length(per = 8, plus = 4) float[] a, @Offset int at, @Length(per = 2) float[] w, @Count int n) {
        int half = 2 * n, row = 2 * half;
        float lastRe = 1, lastIm = 0;
        for (int j = 0; j < half; j += 2) {
            float re = 0.5f * (lastRe + w[j]), im = 0.5f * (lastIm + w[j + 1]);
            lastRe = w[j];
            lastIm = w[j + 1];
            butterfly(a, at + j, row, re, im);
            butterfly(a, at + row - 2 - j, row, im, re);
        }
    }

    private static void butterfly(float[] a, int p, int row, float re, float im) {
        float dr = a[p] - a[p + row], di = a[p + 1] - a[p + row + 1];
        a[p] += a[p + row];
        a[p + 1] += a[p + row + 1];
        a[p + row] = re * dr - im * di;
        a[p + row + 1] = re * di + im * dr;
    }

    /** The two ends just miss each other, just meet, or cross. */
    @Case(Expect.ANYTHING)
    static void endsThatMayMeet(@Length(per = 4, plus = 16) int[] a, @Range(min = -4, max = 3) int gap, @Count int n) {
        for (int i = 0, k = 4 * n + gap + 2; i < 2 * n; i += 2, k -= 2) {
            int x = a[i + 4], y = a[i + 5];
            a[i + 4] = a[k] + y;
            a[i + 5] = a[k + 1] - x;
            a[k] = x * 3;
            a[k + 1] = y ^ x;
        }
    }
}
