package dev.weft.tests.loops;

import dev.weft.tests.harness.Case;
import dev.weft.tests.harness.Case.Count;
import dev.weft.tests.harness.Case.Length;
import dev.weft.tests.harness.Case.Range;
import dev.weft.tests.harness.Case.Table;
import dev.weft.tests.harness.Case.Wild;

/** Loops whose first and last iterations differ from the rest. */
final class Borders {
    private Borders() {}

    @Case(passes = "interior")
    static void clamped(float[] in, @Table(19) float[] weights, float[] out, @Range(min = 2, max = 9) int radius) {
        for (int i = 0; i < in.length; i++) {
            float sum = 0;
            for (int k = -radius; k <= radius; k++) {
                sum += weights[k + radius] * in[Math.min(Math.max(i + k, 0), in.length - 1)];
            }
            out[i] = sum;
        }
    }

    @Case(passes = "interior")
    static void fewerTapsAtTheEnds(
            byte[] in, @Table(19) int[] weights, int[] out, @Range(min = 2, max = 9) int radius, @Count int n) {
        for (int i = 0; i < n; i++) {
            int sum = 0;
            int end = Math.min(2 * radius + 1, n - i + radius);
            for (int k = Math.max(0, radius - i); k < end; k++) {
                sum += weights[k] * (in[i + k - radius] & 255);
            }
            out[i] = sum;
        }
    }

    @Case(passes = "interior")
    static void skipped(float[] in, float[] out, @Range(min = 2, max = 9) int radius) {
        for (int i = 0; i < in.length; i++) {
            float sum = 0;
            for (int x = i - radius; x <= i + radius; x++) {
                if (x >= 0 && x < in.length) {
                    sum += in[x];
                }
            }
            out[i] = sum;
        }
    }

    @Case(passes = "interior")
    static void wrappedAndMirrored(short[] in, short[] out, @Count int n, @Wild @Range(min = 1, max = 3) int reach) {
        for (int i = 0; i < n; i++) {
            out[i] = (short) (in[(i - reach + n) % n] + in[(i + reach) % n] - 2 * in[Math.abs(i - 1)]);
        }
    }

    @Case(passes = "windows")
    static int edges(@Length(per = 2, plus = 4) byte[] in, byte[] out, @Wild @Range(max = 255) int start) {
        int below = out.length + 2;
        int upperLeft = start;
        int upper = in[1] & 255;
        int lowerLeft = in[below] & 255;
        int lower = in[below + 1] & 255;
        for (int x = 0; x < out.length; x++) {
            int upperRight = in[x + 2] & 255;
            int lowerRight = in[below + x + 2] & 255;
            int across = upperLeft + lowerLeft - upperRight - lowerRight;
            int down = upperLeft + 2 * upper + upperRight - lowerLeft - 2 * lower - lowerRight;
            out[x] = (byte) (int) Math.sqrt(across * across + down * down);
            upperLeft = upper;
            upper = upperRight;
            lowerLeft = lower;
            lower = lowerRight;
        }
        return upperLeft - lower;
    }

    @Case(passes = "interior")
    static void cursorStopsAtTheEdge(@Length(plus = 1) byte[] in, byte[] out, @Count int width) {
        int p = 0;
        int middle = in[0] & 255;
        int right = middle;
        for (int x = 0; x < width; x++) {
            if (x < width - 1) {
                p++;
            }
            int left = middle;
            middle = right;
            right = in[p] & 255;
            out[x] = (byte) ((left + 2 * middle + right) / 4);
        }
    }
}
