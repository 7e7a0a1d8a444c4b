package dev.weft.tests.loops;

import dev.weft.tests.harness.Case;
import dev.weft.tests.harness.Case.Expect;
import dev.weft.tests.harness.Case.Length;
import dev.weft.tests.harness.Case.Range;
import java.util.Arrays;

/** Loops with a rare path that no kernel can take, after which the kernel goes on. */
final class Detours {
    private Detours() {}

    @Case
    static int escapeZeros(byte[] in, @Length(per = 2) byte[] out) {
        int n = 0;
        for (byte b : in) {
            if (b == 0) out[n++] = '\\';
            out[n++] = (byte) (b ^ 32);
        }
        return n;
    }

    @Case
    static long rareCall(@Length(per = 2) byte[] in, short[] out) {
        long sum = 0;
        for (int i = 0; i < out.length; i++) {
            int v = in[2 * i] * in[2 * i + 1];
            if (in[2 * i] == 7) sum = 3 * sum + Integer.toString(v).hashCode();
            out[i] = (short) v;
            sum += v;
        }
        return sum;
    }

    /** The odd iteration is known beforehand. */
    @Case
    static int flushFullBuffer(@Length(per = 3) byte[] in) {
        byte[] buffer = new byte[200];
        int filled = 0, hash = 0;
        for (int i = 0; i + 2 < in.length; i += 3) {
            buffer[filled++] = (byte) (in[i] + in[i + 1] - in[i + 2]);
            if (filled == buffer.length) {
                hash = 31 * hash + Arrays.hashCode(buffer);
                filled = 0;
            }
        }
        return hash + filled + Arrays.hashCode(buffer);
    }

    /** The odd iteration changes what the kernel has read once. */
    @Case
    static void changeTheGain(@Length(per = 2) byte[] in, byte[] out) {
        int[] gain = {3};
        for (int i = 0; i < out.length; i++) {
            if (in[2 * i] == 0) Arrays.fill(gain, Integer.toString(i).hashCode());
            out[i] = (byte) (in[2 * i + 1] * gain[0]);
        }
    }

    @Case
    static int inANest(@Case.Rows(3) byte[][] rows, @Length(per = 6) byte[] out) {
        int n = 0;
        for (byte[] row : rows) {
            for (byte b : row) {
                if (b == -1) out[n++] = 0;
                out[n++] = b;
            }
        }
        return n;
    }

    @Case(Expect.DECLINED)
    static int everyOtherOne(@Range(max = 1) byte[] in, @Length(per = 2) byte[] out) {
        int n = 0;
        for (byte b : in) {
            if (b == 0) out[n++] = (byte) Integer.toString(n).length();
            out[n++] = b;
        }
        return n;
    }
}
