package dev.weft.tests.loops;

import dev.weft.tests.harness.Case;
import dev.weft.tests.harness.Case.Length;

/** Half a sum or difference needs no wider lane. The last two only look like that. */
final class Halves {
    private Halves() {}

    @Case(passes = "idioms")
    static void signedPairs(@Length(per = 2) short[] pcm, short[] down, short[] up, short[] side) {
        for (int i = 0; i < side.length; i++) {
            int left = pcm[2 * i];
            int right = pcm[2 * i + 1];
            down[i] = (short) ((left + right) >> 1);
            up[i] = (short) ((left + right + 1) >> 1);
            side[i] = (short) ((right - left) >> 1);
        }
    }

    /** The difference is negative half of the time, which shows once it is widened. */
    @Case(passes = "idioms")
    static void unsignedPairs(@Length(per = 2) byte[] in, byte[] mean, byte[] slope, int[] wide) {
        for (int i = 0; i < mean.length; i++) {
            int a = in[2 * i] & 255;
            int b = in[2 * i + 1] & 255;
            mean[i] = (byte) ((a + b) >> 1);
            slope[i] = (byte) ((a - b) >> 1);
            wide[i] = (b - a) >> 1;
        }
    }

    @Case
    static void mixedSigns(@Length(per = 2) byte[] in, byte[] out, int[] logical) {
        for (int i = 0; i < out.length; i++) {
            out[i] = (byte) (((in[2 * i] & 255) - in[2 * i + 1]) >> 1);
            logical[i] = (in[2 * i] - in[2 * i + 1]) >>> 1;
        }
    }

    @Case
    static void otherOperands(@Length(per = 3) int[] in, int[] sum, int[] difference) {
        for (int i = 0; i < sum.length; i++) {
            int x = in[3 * i];
            int y = in[3 * i + 1];
            int z = in[3 * i + 2];
            sum[i] = (x & z) + ((x ^ y) >> 1);
            difference[i] = ((x ^ y) >> 2) - ((x ^ y) & y);
        }
    }
}
