package dev.weft.tests.loops;

import dev.weft.tests.harness.Case;
import dev.weft.tests.harness.Case.Count;
import dev.weft.tests.harness.Case.Expect;
import dev.weft.tests.harness.Case.Length;
import dev.weft.tests.harness.Case.Range;
import dev.weft.tests.harness.Case.Rows;
import dev.weft.tests.harness.Case.Table;
import dev.weft.tests.harness.Case.Wild;

/** Loops around inner loops that stay loops. A count from a range has a mean that suits no unrolling. */
final class Nests {
    private Nests() {}

    @Case
    static void fir(
            @Length(plus = 40) float[] in,
            @Table(40) float[] weights,
            float[] out,
            @Wild @Range(min = 5, max = 40) int taps) {
        for (int i = 0; i < out.length; i++) {
            float sum = 0;
            for (int k = 0; k < Math.min(taps, 99); k++) {
                sum += weights[k] * in[i + k];
            }
            out[i] = sum;
        }
    }

    /** The usual count is unrolled, and a shorter table takes the loop. */
    @Case
    static void symmetricColumn(
            @Length(plus = 14) float[] line,
            @Wild @Table(7) float[] half,
            @Length(per = 70) float[] image,
            @Count int n,
            @Wild @Range(min = 9, max = 70) int stride) {
        for (int i = 7, p = 0; i < n + 7; i++, p += stride) {
            float sum = line[i] * half[0];
            for (int k = 1; k < half.length; k++) {
                sum += half[k] * (line[i - k] + line[i + k]);
            }
            image[p] = sum;
        }
    }

    @Case
    static void channelsShareAWeight(
            @Length(per = 3, plus = 60) byte[] rgb,
            @Table(20) int[] weights,
            @Length(per = 3) byte[] out,
            @Range(min = 5, max = 20) int taps) {
        for (int p = 0; p + 2 < out.length; p += 3) {
            int r = 0;
            int g = 0;
            int b = 0;
            for (int k = taps - 1, q = p; k >= 0; k--, q += 3) {
                if (weights[k] != 0) {
                    r += weights[k] * (rgb[q] & 255);
                    g += weights[k] * (rgb[q + 1] & 255);
                    b += weights[k] * (rgb[q + 2] & 255);
                }
            }
            out[p] = (byte) (r >> 8);
            out[p + 1] = (byte) (g >> 8);
            out[p + 2] = (byte) (b >> 8);
        }
    }

    @Case
    static void squareKernel(
            @Length(per = 7, plus = 7) short[] image,
            @Table(49) int[] weights,
            int[] out,
            @Range(min = 4, max = 7) int size,
            @Count int width) {
        for (int x = 0; x < width; x++) {
            int sum = 0;
            int tap = 0;
            for (int y = 0; y < size; y++) {
                for (int k = 0; k < size; k++) {
                    sum += weights[tap++] * image[y * width + x + k];
                }
            }
            out[x] = sum;
        }
    }

    @Case
    static void rowOfAFlatProduct(
            @Table(12) double[] a,
            @Length(per = 12) double[] b,
            double[] c,
            @Range(min = 5, max = 12) int depth,
            @Count int n) {
        for (int j = 0; j < n; j++) {
            double sum = 0;
            for (int k = 0; k != depth; k++) {
                sum += a[k] * b[k * n + j];
            }
            c[j] = sum;
        }
    }

    @Case
    static void rowOfAJaggedProduct(
            @Table(16) double[] a, @Rows(16) double[][] b, double[] c, @Range(min = 9, max = 16) int depth) {
        for (int j = 0; j < c.length; j++) {
            for (int k = 0; k < depth; k++) {
                c[j] += a[k] * b[k][j];
            }
        }
    }

    @Case(passes = "jam")
    static void flatProductBySweeps(
            @Table(20) float[] a,
            @Length(per = 20) float[] b,
            float[] c,
            @Range(min = 9, max = 20) int depth,
            @Count int n) {
        for (int k = 0; k < depth; k++) {
            float factor = a[k];
            for (int j = 0; j < n; j++) {
                c[j] += factor * b[k * n + j];
            }
        }
    }

    @Case(passes = "jam")
    static int jaggedProductBySweeps(
            @Table(16) double[] a, @Rows(16) double[][] b, double[] c, @Range(min = 9, max = 16) int depth) {
        int at = 0;
        while (at != depth) {
            double[] row = b[at];
            double factor = a[at++];
            for (int j = 0; j < c.length; j++) {
                c[j] -= factor * row[j];
            }
        }
        return at;
    }

    /** The depth is always a multiple of four, so the loop for the rest never runs. */
    @Case
    static void unrolledByHandWithNothingLeft(
            @Table(48) double[] a,
            @Length(per = 48) double[] b,
            double[] c,
            @Range(min = 9, max = 12) int fours,
            @Count int n) {
        int depth = 4 * fours;
        for (int j = 0; j < n; j++) {
            double sum = 0;
            int k = 0;
            for (; k < depth - 3; k += 4) {
                sum += a[k] * b[k * n + j] + a[k + 3] * b[(k + 3) * n + j];
            }
            for (; k < depth; k++) {
                sum += a[k] * b[k * n + j];
            }
            c[j] = sum;
        }
    }

    /** Unrolled in pairs, a sweep of odd length would leave its last output out. */
    @Case(Expect.ANYTHING)
    static void sweepsOfHalfTheRate(
            @Table(20) int[] a, @Length(plus = 21) int[] b, int[] c, @Range(min = 9, max = 20) int depth) {
        for (int k = 0; k < depth; k++) {
            for (int j = 0; j < c.length; j++) {
                c[j] += a[k] * b[k + (j >> 1)];
            }
        }
    }

    /** A sweep sees what the one before it wrote to the next output, so they cannot be jammed. */
    @Case(Expect.ANYTHING)
    static void sweepsThatReadAhead(@Length(plus = 1) int[] c, @Range(min = 9, max = 20) int depth, @Count int n) {
        for (int k = 0; k < depth; k++) {
            for (int j = 0; j < n; j++) {
                c[j] += c[j + 1] ^ k;
            }
        }
    }

    /** The first element is read before the loop that overwrites it. */
    @Case
    static void storedSumOfItself(@Length(plus = 30) float[] in, float[] out, @Range(min = 9, max = 30) int taps) {
        for (int i = 0; i < out.length; i++) {
            float before = out[i];
            for (int k = 0; k <= taps; k += 2) {
                out[i] = out[i] * before + in[i + k];
            }
        }
    }

    @Case
    static void twoPasses(@Length(plus = 20) float[] in, float[] out, @Range(min = 5, max = 20) int window) {
        for (int i = out.length - 1; i >= 0; i--) {
            float mean = 0;
            for (int k = 0; k < window; k++) {
                mean += in[i + k];
            }
            mean /= window;
            float spread = 0;
            for (int k = 0; k < window; k++) {
                spread += (in[i + k] - mean) * k;
            }
            out[i] = spread;
        }
    }

    /** Each output has its own count, sources and weights, so only the channels can be lanes. */
    @Case
    static void resample(
            @Length(per = 1, plus = 64) byte[] rgb,
            @Range(min = 9, max = 12) int[] counts,
            @Length(per = 12) @Range(max = 20) int[] sources,
            @Length(per = 12) float[] weights,
            @Length(per = 3) float[] out) {
        for (int i = 0; i < counts.length; i++) {
            float r = 0;
            float g = 0;
            float b = 0;
            for (int k = 0; k < Math.min(counts[i], 99); k++) {
                int p = 3 * sources[12 * i + k];
                r += (rgb[p] & 255) * weights[12 * i + k];
                g += (rgb[p + 1] & 255) * weights[12 * i + k];
                b += (rgb[p + 2] & 255) * weights[12 * i + k];
            }
            out[3 * i] = r;
            out[3 * i + 1] = g;
            out[3 * i + 2] = b;
        }
    }

    @Case
    static void gatherFromALargeTable(
            @Table(999) float[] table, @Range(max = 997) int[] indices, float[] shares, float[] out) {
        for (int i = 0; i < out.length; i++) {
            float low = table[indices[i]];
            float between = low + shares[i] * (table[indices[i] + 1] - low);
            out[i] = (float) Math.sqrt(Math.abs(between)) / (shares[i] + 3);
        }
    }

    /** Its outputs are the next ones' inputs. */
    @Case(Expect.DECLINED)
    static void recursiveFilter(
            @Length(plus = 20) float[] samples, @Table(20) float[] weights, @Range(min = 9, max = 20) int order) {
        for (int i = order; i < samples.length; i++) {
            float sum = samples[i];
            for (int k = 0; k < order; k++) {
                sum += weights[k] * samples[i - 1 - k];
            }
            samples[i] = sum;
        }
    }

    /** Nothing uses the first loop's sum, but it must still throw. */
    @Case(Expect.ANYTHING)
    static void onlyChecks(
            @Rows(9) float[][] rows, @Length(plus = 9) float[] in, float[] out, @Range(min = 5, max = 9) int taps) {
        for (int i = 0; i < out.length; i++) {
            float sum = 0;
            for (int k = 0; k < taps; k++) {
                sum += rows[k][i];
            }
            sum = 1;
            for (int k = 0; k < taps; k++) {
                sum *= in[i + k];
            }
            out[i] = sum;
        }
    }
}
