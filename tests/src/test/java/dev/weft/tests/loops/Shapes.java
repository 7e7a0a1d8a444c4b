package dev.weft.tests.loops;

import dev.weft.tests.harness.Case;
import dev.weft.tests.harness.Case.Count;
import dev.weft.tests.harness.Case.Expect;
import dev.weft.tests.harness.Case.Length;
import dev.weft.tests.harness.Case.Offset;
import dev.weft.tests.harness.Case.Range;
import dev.weft.tests.harness.Case.Table;

/** Ways to write a loop's counter, cursors and exit. */
@SuppressWarnings({"OperatorPrecedence", "NarrowingCompoundAssignment"}) // Spelled as in real code.
final class Shapes {
    private Shapes() {}

    @Case
    static void countDown(@Length(per = 2) byte[] in, short[] out, @Count int n) {
        int p = 0, q = 0;
        while (n-- > 0) out[q++] = (short) (in[p++] << 8 | in[p++] & 255);
    }

    @Case
    static void backwards(@Length(per = 2) short[] pcm, short[] mono) {
        for (int i = mono.length - 1; i >= 0; i--) mono[i] = (short) (pcm[2 * i] + pcm[2 * i + 1] >> 1);
    }

    @Case
    static void mirror(@Length(per = 3) byte[] in, @Length(per = 3) byte[] out, @Count int n) {
        for (int i = 0, j = 3 * n - 3; i < 3 * n; i += 3, j -= 3) {
            out[j] = in[i];
            out[j + 1] = in[i + 1];
            out[j + 2] = in[i + 2];
        }
    }

    @Case
    static void untilEqual(@Length(per = 2) byte[] in, @Offset int from, byte[] out, @Offset int to, @Count int n) {
        for (int end = to + n; to != end; to++, from += 2) out[to] = (byte) (in[from] ^ in[from + 1]);
    }

    @Case
    static void throughLast(@Length(per = 2) int[] in, int[] out, @Offset int first, @Count int n) {
        int last = first + n - 1;
        for (int i = first; i <= last; i++) out[i] = in[2 * (i - first)] - in[2 * (i - first) + 1];
    }

    @Case
    static void testAtBottom(@Length(per = 2, plus = 2) byte[] in, @Length(plus = 1) char[] out) {
        int i = 0;
        do {
            out[i] = (char) (in[2 * i] << 8 | in[2 * i + 1] & 255);
        } while (++i < out.length);
    }

    @Case
    static int twoExits(@Length(per = 3) byte[] in, byte[] out, @Offset int to) {
        int from = 0;
        while (from + 2 < in.length && to < out.length) {
            out[to++] = (byte) (in[from] + in[from + 2]);
            from += 3;
        }
        return from * 1000 + to;
    }

    @Case
    static void longCounter(@Length(per = 2) byte[] in, byte[] out) {
        for (long i = 0; i < out.length; i++) out[(int) i] = in[(int) (2 * i)];
    }

    @Case
    static void unrolledByHand(@Length(per = 2) byte[] in, byte[] out) {
        int i = 0;
        for (; i <= out.length - 4; i += 4) {
            out[i] = (byte) (in[2 * i] + in[2 * i + 1]);
            out[i + 1] = (byte) (in[2 * i + 2] + in[2 * i + 3]);
            out[i + 2] = (byte) (in[2 * i + 4] + in[2 * i + 5]);
            out[i + 3] = (byte) (in[2 * i + 6] + in[2 * i + 7]);
        }
        for (; i < out.length; i++) out[i] = (byte) (in[2 * i] + in[2 * i + 1]);
    }

    @Case
    static void constantInnerLoop(@Length(per = 3) byte[] in, byte[] out) {
        for (int i = 0, p = 0; i < out.length; i++) {
            int sum = 0;
            for (int band = 0; band < 3; band++) sum += in[p++] & 255;
            out[i] = (byte) (sum / 3);
        }
    }

    @Case
    static void rowsOfAnImage(@Length(per = 6, plus = 15) byte[] in, @Length(per = 3) byte[] out, @Count int width) {
        for (int y = 0; y < 3; y++) {
            int row = y * (2 * width + 5);
            for (int x = 0; x < width; x++) out[y * width + x] = (byte) (in[row + 2 * x] & in[row + 2 * x + 1]);
        }
    }

    @Case
    static void twoLoops(@Length(per = 2) short[] pcm, float[] scratch, int[] out) {
        for (int i = 0; i < scratch.length; i++) scratch[i] = pcm[2 * i] - pcm[2 * i + 1];
        for (int i = 0; i < out.length; i++) out[i] = Float.floatToRawIntBits(scratch[i]) >>> 23;
    }

    @Case
    static void indexAsValue(@Length(per = 2) byte[] in, int[] out, int base) {
        for (int i = 0; i < out.length; i++) out[i] = in[2 * i] * i + base;
    }

    @Case
    static int lastValueLivesOn(@Length(per = 2) byte[] in, byte[] out) {
        int last = -1;
        for (int i = 0; i < out.length; i++) {
            last = in[2 * i] + in[2 * i + 1];
            out[i] = (byte) last;
        }
        return last;
    }

    @Case
    static byte[] freshArray(int[] argb) {
        byte[] green = new byte[argb.length];
        for (int i = 0; i < green.length; i++) green[i] = (byte) (argb[i] >> 8);
        return green;
    }

    @Case
    static int insideTry(@Length(per = 2) byte[] in, byte[] out, @Count int n) {
        int i = 0;
        try {
            for (; i < n; i++) out[i] = in[2 * i + 1];
        } catch (IndexOutOfBoundsException | NullPointerException e) {
            return ~i;
        }
        return i;
    }

    @Case
    static void insideLock(@Length(per = 2) byte[] in, byte[] out) {
        synchronized (Shapes.class) {
            for (int i = 0; i < out.length; i++) out[i] = in[2 * i];
        }
    }

    @Case(Expect.ANYTHING)
    static int stopsAtZero(@Range(min = 1, max = 127) byte[] in, char[] out) {
        int i = 0;
        for (; i < in.length && in[i] > 0; i++) out[i] = (char) in[i];
        return i;
    }

    @Case
    static int stepReadAfterStore(@Table(2) byte[] steps, @Length(per = 2) byte[] in, byte[] out) {
        int value = 0;
        for (int i = 0; i < out.length; i++) {
            out[i] = (byte) (in[2 * i] + value);
            value += steps[1];
        }
        return value;
    }

    @Case(passes = "fixed-trips")
    static void oneBlock(
            @Length(plus = 16) byte[] chain,
            @Length(plus = 16) byte[] in,
            @Offset int at,
            @Range(min = 16, max = 16) int blockSize) {
        for (int i = 0; i < blockSize; i++) chain[i] ^= in[at + i];
    }

    @Case(passes = "fixed-trips")
    static int oneLine(@Length(per = 3) byte[] rgb, byte[] green, @Count int n) {
        int sum = 0;
        for (int i = 0; i < Math.min(n, 54); i++) {
            green[i] = rgb[3 * i + 1];
            sum += rgb[3 * i] + rgb[3 * i + 2];
        }
        return sum;
    }

    @Case(passes = "periods")
    static void chromaCursor(byte[] luma, @Length(plus = 2) byte[] chroma, @Length(per = 2) byte[] out) {
        int pair = 0;
        for (int x = 0; x < luma.length; x++) {
            out[2 * x] = (byte) (luma[x] + chroma[pair]);
            out[2 * x + 1] = (byte) (luma[x] - chroma[pair + 1]);
            pair += 2 * (x & 1);
        }
    }

    @Case(passes = "periods")
    static void cursorMovedByBranch(byte[] luma, @Length(plus = 2) byte[] chroma, byte[] out) {
        int at = 0;
        for (int x = 0; x < luma.length; x++) {
            out[x] = (byte) (luma[x] ^ chroma[at]);
            if (x % 2 == 1) at++;
        }
    }
}
