package dev.weft.tests.loops;

import dev.weft.tests.harness.Case;
import dev.weft.tests.harness.Case.Direct;
import dev.weft.tests.harness.Case.Expect;
import dev.weft.tests.harness.Case.Length;
import dev.weft.tests.harness.Case.Offset;
import dev.weft.tests.harness.Case.Range;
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

    @Case(Expect.ANYTHING)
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

    /** Each statement may read what an earlier one wrote, depending on the offsets. */
    @Case(Expect.ANYTHING)
    static void withinOneArray(@Length(per = 0, plus = 32) int[] a, @Offset int from, @Offset int to) {
        for (int y = 0; y < 32; y += 8) {
            for (int x = 0; x < 8; x++) a[to + y + x] = a[from + y + x] * 3 + 1;
        }
    }
}
