package dev.weft.tests.loops;

import dev.weft.tests.harness.Case;
import dev.weft.tests.harness.Case.Count;
import dev.weft.tests.harness.Case.Expect;
import dev.weft.tests.harness.Case.Length;
import dev.weft.tests.harness.Case.Offset;

/** Interleaved loads and stores: each factor, with gaps, at every width. */
@SuppressWarnings({"OperatorPrecedence", "NarrowingCompoundAssignment"}) // Spelled as in real code.
final class Groups {
    private Groups() {}

    @Case
    static void rgbToGray(@Length(per = 3) byte[] rgb, byte[] gray, @Count int n) {
        for (int i = 0; i < n; i++) {
            int r = rgb[3 * i] & 255, g = rgb[3 * i + 1] & 255, b = rgb[3 * i + 2] & 255;
            gray[i] = (byte) ((77 * r + 150 * g + 29 * b) >> 8);
        }
    }

    @Case
    static void argbToRgb(int[] argb, @Length(per = 3, plus = 5) byte[] rgb) {
        int out = 0;
        for (int pixel : argb) {
            rgb[out++] = (byte) (pixel >> 16);
            rgb[out++] = (byte) (pixel >> 8);
            rgb[out++] = (byte) pixel;
        }
    }

    @Case
    static void bgrToArgb(@Length(per = 3) byte[] bgr, int[] argb) {
        for (int i = 0, p = 0; i < argb.length; i++, p += 3) {
            argb[i] = 0xFF000000 | (bgr[p + 2] & 0xFF) << 16 | (bgr[p + 1] & 0xFF) << 8 | (bgr[p] & 0xFF);
        }
    }

    @Case
    static void rgbaToAbgrInPlace(@Length(per = 4, plus = 3) byte[] pixels) {
        for (int p = 0; p + 3 < pixels.length; p += 4) {
            byte r = pixels[p], g = pixels[p + 1], b = pixels[p + 2], a = pixels[p + 3];
            pixels[p] = a;
            pixels[p + 1] = b;
            pixels[p + 2] = g;
            pixels[p + 3] = r;
        }
    }

    @Case
    static void rgbToRgba(@Length(per = 3) byte[] rgb, @Length(per = 4) byte[] rgba, @Count int n) {
        for (int i = 0; i < n; i++) {
            rgba[4 * i] = rgb[3 * i];
            rgba[4 * i + 1] = rgb[3 * i + 1];
            rgba[4 * i + 2] = rgb[3 * i + 2];
            rgba[4 * i + 3] = -1;
        }
    }

    @Case
    static void alphaChannel(@Length(per = 4) byte[] rgba, byte[] alpha, @Count int n) {
        for (int i = 0; i < n; i++) alpha[i] = rgba[4 * i + 3];
    }

    /** The last group is incomplete, so a whole one would pass the array's end. */
    @Case
    static void firstOfFour(@Length(per = 4, plus = -3) short[] in, short[] out) {
        for (int i = 0; i < out.length; i++) out[i] = in[i << 2];
    }

    @Case
    static void splitStereo(@Length(per = 2) short[] pcm, float[] left, float[] right, @Count int n) {
        for (int i = 0; i < n; i++) {
            left[i] = pcm[2 * i] * (1f / 32768);
            right[i] = pcm[2 * i + 1] * (1f / 32768);
        }
    }

    @Case
    static void joinStereo(short[] left, short[] right, @Length(per = 2) short[] pcm, @Count int n) {
        for (int i = 0; i < n; i++) {
            pcm[2 * i] = left[i];
            pcm[2 * i + 1] = right[i];
        }
    }

    @Case
    static void pcm24(@Length(per = 3) byte[] in, int[] out) {
        for (int i = 0; i < out.length; i++)
            out[i] = in[3 * i] & 255 | (in[3 * i + 1] & 255) << 8 | in[3 * i + 2] << 16;
    }

    @Case
    static void yuyvToPlanes(@Length(per = 4) byte[] yuyv, @Length(per = 2) byte[] y, byte[] u, byte[] v) {
        for (int i = 0; i < u.length; i++) {
            y[2 * i] = yuyv[4 * i];
            u[i] = yuyv[4 * i + 1];
            y[2 * i + 1] = yuyv[4 * i + 2];
            v[i] = yuyv[4 * i + 3];
        }
    }

    @Case
    static void complexMultiply(
            @Length(per = 2) float[] a, @Length(per = 2) float[] b, @Length(per = 2) float[] c, @Count int n) {
        for (int i = 0; i < 2 * n; i += 2) {
            float re = a[i] * b[i] - a[i + 1] * b[i + 1];
            float im = a[i] * b[i + 1] + a[i + 1] * b[i];
            c[i] = re;
            c[i + 1] = im;
        }
    }

    @Case
    static void complexMagnitude(@Length(per = 2) double[] z, double[] out) {
        for (int i = 0; i < out.length; i++) out[i] = Math.sqrt(z[2 * i] * z[2 * i] + z[2 * i + 1] * z[2 * i + 1]);
    }

    @Case
    static void bigEndianInts(@Length(per = 4) byte[] in, @Offset int at, int[] out, @Count int n) {
        for (int i = 0; i < n; i++, at += 4) {
            out[i] = in[at] << 24 | (in[at + 1] & 255) << 16 | (in[at + 2] & 255) << 8 | in[at + 3] & 255;
        }
    }

    @Case
    static void longsToBytes(long[] in, @Length(per = 8) byte[] out) {
        for (int i = 0; i < in.length; i++) {
            for (int k = 0; k < 8; k++) out[8 * i + k] = (byte) (in[i] >>> 56 - 8 * k);
        }
    }

    @Case
    static void utf16BigEndian(char[] text, @Length(per = 2) byte[] out) {
        int p = 0;
        for (char c : text) {
            out[p++] = (byte) (c >>> 8);
            out[p++] = (byte) c;
        }
    }

    @Case
    static void fiveBytesToLong(@Length(per = 5) byte[] in, long[] out) {
        for (int i = 0; i < out.length; i++) {
            long value = 0;
            for (int k = 0; k < 5; k++) value = value << 8 | in[5 * i + k] & 0xFFL;
            out[i] = value;
        }
    }

    @Case
    static void downmixSixChannels(@Length(per = 6) short[] in, @Length(per = 2) short[] out, @Count int n) {
        for (int i = 0; i < n; i++) {
            int centre = in[6 * i + 2];
            out[2 * i] = (short) ((2 * in[6 * i] + centre + in[6 * i + 4]) >> 2);
            out[2 * i + 1] = (short) ((2 * in[6 * i + 1] + centre + in[6 * i + 5]) >> 2);
        }
    }

    @Case
    static void twoOfSeven(@Length(per = 7) byte[] in, byte[] out) {
        for (int i = 0; i < out.length; i++) out[i] = (byte) (in[7 * i + 1] - in[7 * i + 5]);
    }

    @Case
    static void packFlags(@Length(per = 8) boolean[] flags, byte[] out) {
        for (int i = 0; i < out.length; i++) {
            int bits = 0;
            for (int k = 0; k < 8; k++) bits |= flags[8 * i + k] ? 1 << k : 0;
            out[i] = (byte) bits;
        }
    }

    @Case
    static void neighbours(@Length(plus = 2) byte[] in, byte[] out) {
        for (int i = 0; i < out.length; i++)
            out[i] = (byte) (((in[i] & 255) + 2 * (in[i + 1] & 255) + (in[i + 2] & 255)) >> 2);
    }

    /** Only a masked store can leave the gaps alone, and not every target has one for bytes. */
    @Case(Expect.ANYTHING)
    static void setAlpha(byte[] alpha, @Length(per = 4) byte[] rgba) {
        for (int i = 0; i < alpha.length; i++) rgba[4 * i + 3] = alpha[i];
    }

    @Case(Expect.ANYTHING)
    static void conjugateInPlace(@Length(per = 2) float[] z) {
        for (int i = 1; i < z.length; i += 2) z[i] = -z[i];
    }
}
