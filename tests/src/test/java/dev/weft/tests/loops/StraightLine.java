package dev.weft.tests.loops;

import dev.weft.tests.harness.Case;
import dev.weft.tests.harness.Case.Count;
import dev.weft.tests.harness.Case.Direct;
import dev.weft.tests.harness.Case.Expect;
import dev.weft.tests.harness.Case.Length;
import dev.weft.tests.harness.Case.Offset;
import dev.weft.tests.harness.Case.Range;
import dev.weft.tests.harness.Case.Wild;
import java.nio.ByteBuffer;

/** Methods with no loop, or with only short ones. Their lanes are statements. */
@SuppressWarnings({"OperatorPrecedence", "NarrowingCompoundAssignment"}) // Spelled as in real code.
final class StraightLine {
    private StraightLine() {}

    @Case(passes = "running-sums")
    static void unpackAndSum(
            int start,
            @Length(per = 0, plus = 4) int[] in,
            @Offset int p,
            @Length(per = 0, plus = 32) int[] out,
            @Offset int q) {
        for (int word = 0; word < 4; word++) {
            for (int k = 0; k < 8; k++) out[q++] = start += in[p + word] >>> 4 * k & 15;
        }
    }

    @Case
    static void unpackFromTheTop(
            @Length(per = 0, plus = 24) byte[] in,
            @Offset int p,
            @Length(per = 0, plus = 32) int[] out,
            @Offset int q) {
        for (int i = 0; i < 8; i++, p += 3) {
            out[q++] = (in[p] & 255) >>> 2;
            out[q++] = (in[p] & 3) << 4 | (in[p + 1] & 255) >>> 4;
            out[q++] = (in[p + 1] & 15) << 2 | (in[p + 2] & 255) >>> 6;
            out[q++] = in[p + 2] & 63;
        }
    }

    @Case
    static void xorBlock(@Length(per = 0, plus = 16) byte[] x, @Length(per = 0, plus = 16) byte[] y, @Offset int at) {
        int i = 0;
        do {
            x[i] ^= y[at + i++];
            x[i] ^= y[at + i++];
            x[i] ^= y[at + i++];
            x[i] ^= y[at + i++];
        } while (i < 16);
    }

    @Case
    static int blockDifference(
            @Length(per = 0, plus = 8 * 12) byte[] a,
            @Offset int p,
            @Length(per = 0, plus = 8 * 12) byte[] b,
            @Offset int q,
            @Range(min = 8, max = 12) int width) {
        int sum = 0;
        for (int y = 0; y < 8; y++, p += width, q += width) {
            for (int x = 0; x < 8; x++) sum += Math.abs((a[p + x] & 255) - (b[q + x] & 255));
        }
        return sum;
    }

    @Case
    static void addClamped(
            @Length(per = 0, plus = 64) @Range(min = -300, max = 300) short[] residue,
            @Length(per = 0, plus = 8 * 16) byte[] pixels,
            @Offset int at) {
        for (int y = 0; y < 8; y++) {
            for (int x = 0; x < 8; x++) {
                int sum = (pixels[at + 16 * y + x] & 255) + residue[8 * y + x];
                if (sum < 0) sum = 0;
                else if (sum > 255) sum = 255;
                pixels[at + 16 * y + x] = (byte) sum;
            }
        }
    }

    @Case
    static void transformRowsAndColumns(@Length(per = 0, plus = 64) int[] block, @Offset int at) {
        for (int y = 0; y < 8; y++) transform(block, at + 8 * y, 1);
        for (int x = 0; x < 8; x++) transform(block, at + x, 8);
    }

    private static void transform(int[] v, int p, int step) {
        int s0 = v[p] + v[p + 7 * step], d0 = v[p] - v[p + 7 * step];
        int s1 = v[p + step] + v[p + 6 * step], d1 = v[p + step] - v[p + 6 * step];
        int s2 = v[p + 2 * step] + v[p + 5 * step], d2 = v[p + 2 * step] - v[p + 5 * step];
        int s3 = v[p + 3 * step] + v[p + 4 * step], d3 = v[p + 3 * step] - v[p + 4 * step];
        v[p] = s0 + s3 + (s1 + s2);
        v[p + 4 * step] = s0 + s3 - (s1 + s2);
        v[p + 2 * step] = (s0 - s3) * 167 + (s1 - s2) * 69 >> 7;
        v[p + 6 * step] = (s0 - s3) * 69 - (s1 - s2) * 167 >> 7;
        int o0 = d1 + d2 + (d0 + (d0 >> 1)), o1 = d0 - d3 - (d2 + (d2 >> 1));
        int o2 = d0 + d3 - (d1 + (d1 >> 1)), o3 = d1 - d2 + (d3 + (d3 >> 1));
        v[p + step] = o0 + (o3 >> 2);
        v[p + 3 * step] = o1 + (o2 >> 2);
        v[p + 5 * step] = o2 - (o1 >> 2);
        v[p + 7 * step] = (o0 >> 2) - o3;
    }

    @Case
    static void butterflies(
            @Length(per = 0, plus = 32) float[] a, @Offset int p, @Length(per = 0, plus = 16) float[] w) {
        for (int k = 0; k < 16; k += 2) {
            float re = a[p + k + 16] * w[k] - a[p + k + 17] * w[k + 1];
            float im = a[p + k + 16] * w[k + 1] + a[p + k + 17] * w[k];
            a[p + k + 16] = a[p + k] - re;
            a[p + k + 17] = a[p + k + 1] - im;
            a[p + k] += re;
            a[p + k + 1] += im;
        }
    }

    @Case
    static void channelsShareAWeight(
            @Length(per = 0, plus = 32) byte[] rgba,
            @Offset int p,
            @Length(per = 0, plus = 8) float[] weights,
            @Length(per = 0, plus = 4) float[] out) {
        float r = 0, g = 0, b = 0, a = 0;
        for (int tap = 0; tap < 8; tap++, p += 4) {
            float weight = weights[tap];
            r += (rgba[p] & 255) * weight;
            g += (rgba[p + 1] & 255) * weight;
            b += (rgba[p + 2] & 255) * weight;
            a += (rgba[p + 3] & 255) * weight;
        }
        out[0] = r;
        out[1] = g;
        out[2] = b;
        out[3] = a;
    }

    @Case(Expect.ANYTHING)
    static void fromABuffer(
            @Direct @Length(per = 0, plus = 32) ByteBuffer in, @Offset int p, @Length(per = 0, plus = 32) int[] out) {
        for (int i = 0; i < 8; i++) {
            int word = in.getInt(p + 4 * i);
            for (int k = 0; k < 4; k++) out[4 * i + k] = word >>> 7 * k & 127;
        }
    }

    @Case(passes = "scalar-tails")
    static void thresholdIntoBits(
            @Length(per = 0, plus = 8 * 12) byte[] pixels,
            @Offset int p,
            @Range(min = 8, max = 12) int width,
            @Range(min = -2, max = 257) int threshold,
            @Length(per = 0, plus = 32) int[] bits,
            @Range(max = 7) int block,
            @Range(min = 2, max = 3) int words) {
        for (int y = 0; y < 8; y++, p += width) {
            for (int x = 8 * block, k = 0; k < 8; k++) {
                if ((pixels[p + k] & 255) <= threshold) bits[y * words + (x + k) / 32] |= 1 << (x + k & 31);
            }
        }
    }

    /** The bits of a row may lie in two words, and the rows in one. */
    @Case(Expect.ANYTHING)
    static void flipBitsAnywhere(
            @Length(per = 0, plus = 32) int[] values,
            @Length(per = 0, plus = 16) long[] bits,
            @Wild @Range(max = 70) int x,
            @Range(min = -1, max = 2) int words) {
        for (int y = 0; y < 4; y++) {
            for (int k = 0; k < 8; k++) {
                if (values[8 * y + k] < 0) bits[(y + 1) * words + 4 + (x + k >> 6)] ^= 1L << x + k;
            }
        }
    }

    /** The walk over a block skips ahead in its own counter, and what is around it cannot be vectorized. */
    @Case(passes = "scalar-tails")
    static void blocksInALoop(
            @Length(per = 8, plus = 8 * 12) @Range(max = 26) byte[] pixels,
            @Range(min = 8, max = 12) int width,
            int[] levels,
            @Count int n) {
        int level = 0;
        for (int block = 0; block < n; block++) {
            int sum = 0, min = 255, max = 0;
            for (int y = 0, p = 8 * block - (level & 1) * Math.min(block, 1); y < 8; y++, p += width) {
                for (int x = 0; x < 8; x++) {
                    int pixel = pixels[p + x] & 255;
                    sum += pixel;
                    if (pixel < min) min = pixel;
                    if (pixel > max) max = pixel;
                }
                if (max - min > 24) {
                    for (y++, p += width; y < 8; y++, p += width) {
                        for (int x = 0; x < 8; x++) sum += pixels[p + x] & 255;
                    }
                }
            }
            levels[block] = level = max - min > 24 ? (sum >> 6) + max : min / 2;
        }
    }

    /** The second nest starts from the first one's results, and the code between them stays scalar. */
    @Case
    static int twoNests(
            @Length(per = 0, plus = 64) short[] a,
            @Length(per = 0, plus = 80) int[] out,
            @Offset int q,
            int[] log,
            @Count int n) {
        int most = 0;
        for (int y = 0; y < 8; y++) {
            for (int x = 0; x < 8; x++) most = Math.max(most, a[8 * y + x] * 3);
        }
        for (int i = 0; i < n && most % 7 != 0; i += 50) log[i] = most /= 3;
        for (int y = 0; y < 8; y++) {
            for (int x = 0; x < 8; x++, q++) out[q] = a[8 * y + x] * most >> 3;
        }
        return most + q;
    }

    @Case
    static void packFromTheTop(
            @Length(per = 0, plus = 64) int[] in, @Offset int p, @Length(per = 0, plus = 40) byte[] out) {
        for (int group = 0; group < 8; group++) {
            long bits = 0;
            for (int k = 0; k < 8; k++) bits = bits << 5 | in[p++] & 31;
            for (int k = 0; k < 5; k++) out[5 * group + k] = (byte) (bits >>> 32 - 8 * k);
        }
    }

    /** It takes for granted that the fields fit, and some do not. */
    @Case(Expect.ANYTHING)
    static void packWithoutMasks(
            @Length(per = 0, plus = 32) @Range(max = 64) int[] in, @Length(per = 0, plus = 6) int[] out) {
        for (int p = 0, q = 0; p < 32; p += 16, q += 3) {
            out[q] = in[p] | in[p + 1] << 6 | in[p + 2] << 12 | in[p + 3] << 18 | in[p + 4] << 24 | in[p + 5] << 30;
            out[q + 1] = in[p + 5] >>> 2
                    | in[p + 6] << 4
                    | in[p + 7] << 10
                    | in[p + 8] << 16
                    | in[p + 9] << 22
                    | in[p + 10] << 28;
            out[q + 2] = in[p + 10] >>> 4
                    | in[p + 11] << 2
                    | in[p + 12] << 8
                    | in[p + 13] << 14
                    | in[p + 14] << 20
                    | in[p + 15] << 26;
        }
    }

    /** Alone, the block is too small to gain. In its caller's loop, the iterations are lanes. */
    @Case
    static void blockCalledInALoop(@Length(per = 3) byte[] in, @Length(per = 8) int[] out, @Count int n) {
        for (int i = 0; i < n; i++) unpackEight(in, 3 * i, out, 8 * i);
    }

    private static void unpackEight(byte[] in, int p, int[] out, int q) {
        int bits = in[p] & 255 | (in[p + 1] & 255) << 8 | in[p + 2] << 16;
        for (int k = 0; k < 8; k++) out[q + k] = bits >>> 3 * k & 7;
    }

    /** Each statement may read what an earlier one wrote, depending on the offsets. */
    @Case(Expect.ANYTHING)
    static void withinOneArray(@Length(per = 0, plus = 32) int[] a, @Offset int from, @Offset int to) {
        for (int y = 0; y < 32; y += 8) {
            for (int x = 0; x < 8; x++) a[to + y + x] = a[from + y + x] * 3 + 1;
        }
    }
}
