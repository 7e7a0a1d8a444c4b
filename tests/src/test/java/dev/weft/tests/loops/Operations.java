package dev.weft.tests.loops;

import dev.weft.tests.harness.Case;
import dev.weft.tests.harness.Case.Expect;
import dev.weft.tests.harness.Case.Length;

/** Java's operators and conversions, each beside a strided read that C2 leaves scalar. */
@SuppressWarnings({"OperatorPrecedence", "NarrowingCompoundAssignment"}) // Spelled as in real code.
final class Operations {
    private Operations() {}

    @Case
    static void byteProducts(@Length(per = 2) byte[] in, byte[] low, byte[] high) {
        for (int i = 0; i < low.length; i++) {
            low[i] = (byte) (in[2 * i] * in[2 * i + 1]);
            high[i] = (byte) (in[2 * i] * in[2 * i + 1] >> 8);
        }
    }

    @Case
    static void byteShifts(@Length(per = 2) byte[] in, byte[] out) {
        for (int i = 0; i < out.length; i++)
            out[i] = (byte) ((in[2 * i] >> 3) + (in[2 * i + 1] >>> 2) + ((in[2 * i] & 255) >> 5 << 1));
    }

    @Case
    static void fixedPointGain(@Length(per = 2) short[] in, short[] out, short gain) {
        for (int i = 0; i < out.length; i++) out[i] = (short) (in[2 * i] * gain + 16384 >> 15);
    }

    @Case
    static void shiftByParameter(@Length(per = 2) int[] in, int[] out, int count) {
        for (int i = 0; i < out.length; i++)
            out[i] = (in[2 * i] << count) + (in[2 * i + 1] >> count) + (in[2 * i] >>> count);
    }

    @Case
    static void shiftByElement(@Length(per = 2) int[] in, int[] out) {
        for (int i = 0; i < out.length; i++) out[i] = (in[2 * i] << in[2 * i + 1]) - (in[2 * i] >> in[2 * i + 1]);
    }

    @Case
    static void rotations(@Length(per = 2) int[] in, int[] out, int count) {
        for (int i = 0; i < out.length; i++)
            out[i] = Integer.rotateLeft(in[2 * i], 7) + Integer.rotateRight(in[2 * i + 1], count);
    }

    @Case
    static void longArithmetic(@Length(per = 2) long[] in, long[] out) {
        for (int i = 0; i < out.length; i++) out[i] = (in[2 * i] >> 13) - (in[2 * i + 1] >>> 40) + ~in[2 * i];
    }

    @Case(Expect.ANYTHING)
    static void longProducts(@Length(per = 2) long[] in, long[] out) {
        for (int i = 0; i < out.length; i++) out[i] = in[2 * i] * in[2 * i + 1];
    }

    /** Only the first three products have two factors that fit an int. */
    @Case
    static void productsOfWidenedInts(@Length(per = 2) int[] in, int gain, long wide, long[] out) {
        for (int i = 0; i < out.length; i++) {
            long x = in[2 * i], y = in[2 * i + 1];
            out[i] = (x * y + x * gain) ^ (y * -77 + x * wide) ^ (y * 0x80000001L + (x & 0xffffffffL) * y);
        }
    }

    @Case
    static void longBitCounts(@Length(per = 2) long[] in, int[] out) {
        for (int i = 0; i < out.length; i++) out[i] = Long.bitCount(in[2 * i] ^ in[2 * i + 1]);
    }

    @Case
    static void premultiply(@Length(per = 2) byte[] in, byte[] out) {
        for (int i = 0; i < out.length; i++) out[i] = (byte) ((in[2 * i] & 255) * (in[2 * i + 1] & 255) / 255);
    }

    @Case
    static void divideShorts(@Length(per = 2) short[] in, short[] out) {
        for (int i = 0; i < out.length; i++) out[i] = (short) (in[2 * i] / 10 + in[2 * i + 1] % 7);
    }

    @Case
    static void divideInts(@Length(per = 2) int[] in, int[] out) {
        for (int i = 0; i < out.length; i++) out[i] = in[2 * i] / 7 + in[2 * i + 1] / -8 + in[2 * i] % 1000;
    }

    @Case
    static void divideByAParameter(@Length(per = 2) int[] in, int[] out, int seed) {
        int divisor = (seed >> (seed & 31)) | 1;
        for (int i = 0; i < out.length; i++) out[i] = in[2 * i] / divisor + (short) in[2 * i + 1] % divisor;
    }

    @Case
    static void byteOrder(@Length(per = 2) int[] in, int[] out, short[] halves) {
        for (int i = 0; i < out.length; i++) {
            out[i] = Integer.reverseBytes(in[2 * i]);
            halves[i] = Short.reverseBytes((short) in[2 * i + 1]);
        }
    }

    @Case(Expect.ANYTHING)
    static void bitCounts(@Length(per = 2) int[] in, byte[] out) {
        for (int i = 0; i < out.length; i++) {
            out[i] = (byte) (Integer.bitCount(in[2 * i])
                    + Integer.numberOfLeadingZeros(in[2 * i + 1])
                    + Integer.numberOfTrailingZeros(in[2 * i]));
        }
    }

    @Case
    static void floatsToIntegers(@Length(per = 3) float[] in, int[] ints, short[] shorts, byte[] bytes) {
        for (int i = 0; i < ints.length; i++) {
            ints[i] = (int) in[3 * i];
            shorts[i] = (short) in[3 * i + 1];
            bytes[i] = (byte) in[3 * i + 2];
        }
    }

    @Case
    static void doublesToNarrower(@Length(per = 2) double[] in, int[] ints, float[] floats) {
        for (int i = 0; i < ints.length; i++) {
            ints[i] = (int) in[2 * i];
            floats[i] = (float) in[2 * i + 1];
        }
    }

    @Case(Expect.ANYTHING)
    static void longConversions(@Length(per = 2) double[] in, long[] longs, float[] floats) {
        for (int i = 0; i < longs.length; i++) {
            floats[i] = (float) longs[i];
            longs[i] = (long) in[2 * i];
        }
    }

    @Case
    static void grayByDoubles(@Length(per = 3) byte[] rgb, byte[] gray) {
        for (int i = 0; i < gray.length; i++) {
            gray[i] = (byte) (0.299 * (rgb[3 * i] & 255)
                    + 0.587 * (rgb[3 * i + 1] & 255)
                    + 0.114 * (rgb[3 * i + 2] & 255)
                    + 0.5);
        }
    }

    @Case
    static void floatQuotients(@Length(per = 2) float[] in, float[] out) {
        for (int i = 0; i < out.length; i++) out[i] = -Math.abs(in[2 * i]) / (float) Math.sqrt(in[2 * i + 1]);
    }

    @Case
    static void floatExtremes(@Length(per = 2) float[] in, float[] low, float[] high) {
        for (int i = 0; i < low.length; i++) {
            low[i] = Math.min(in[2 * i], in[2 * i + 1]);
            high[i] = Math.max(in[2 * i], in[2 * i + 1]);
        }
    }

    @Case
    static void roundings(@Length(per = 2) double[] in, double[] out) {
        for (int i = 0; i < out.length; i++) {
            out[i] = Math.floor(in[2 * i]) * 5 + Math.ceil(in[2 * i + 1]) * 3 - Math.rint(in[2 * i]);
        }
    }

    @Case(Expect.ANYTHING)
    static void roundToInt(@Length(per = 2) float[] in, int[] out) {
        for (int i = 0; i < out.length; i++) out[i] = Math.round(in[2 * i]);
    }

    /** A method that Weft takes has lost C2, so its plain loops need vectors too. */
    @Case
    static void plainBesideStrided(int[] a, int[] b, @Length(per = 2) byte[] in, byte[] out) {
        for (int i = 0; i < a.length; i++) a[i] += b[i];
        for (int i = 0; i < out.length; i++) out[i] = in[2 * i];
    }
}
