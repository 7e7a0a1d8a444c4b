package dev.weft.tests.arm;

import dev.weft.tests.harness.Case;
import dev.weft.tests.harness.Case.Count;
import dev.weft.tests.harness.Case.Length;
import dev.weft.tests.harness.Case.Range;
import java.nio.charset.StandardCharsets;

/** Typical image, signal and coding loops. Each has a twin in kernels.c. */
@SuppressWarnings("OperatorPrecedence") // As such code is written.
final class Kernels {
    private static final byte[] HEX = "0123456789abcdef".getBytes(StandardCharsets.US_ASCII);
    private static final byte[] BASE64 =
            "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/".getBytes(StandardCharsets.US_ASCII);
    private static final byte[][] GF_PRODUCT = new byte[256][256];

    static {
        for (int a = 0; a < 256; a++) {
            for (int b = 0; b < 256; b++) {
                int product = 0;
                for (int bit = 7; bit >= 0; bit--) {
                    product = (product << 1) ^ ((product >> 7) * 0x11d) ^ ((b >> bit & 1) * a);
                }
                GF_PRODUCT[a][b] = (byte) product;
            }
        }
    }

    private Kernels() {}

    @Case
    static void rgbToGray(@Length(per = 3) byte[] rgb, byte[] gray, @Count int n) {
        for (int i = 0; i < n; i++) {
            int r = rgb[3 * i] & 255, g = rgb[3 * i + 1] & 255, b = rgb[3 * i + 2] & 255;
            gray[i] = (byte) ((77 * r + 150 * g + 29 * b) >> 8);
        }
    }

    @Case
    static void argbToRgb(int[] argb, @Length(per = 3) byte[] rgb) {
        int out = 0;
        for (int pixel : argb) {
            rgb[out++] = (byte) (pixel >> 16);
            rgb[out++] = (byte) (pixel >> 8);
            rgb[out++] = (byte) pixel;
        }
    }

    @Case
    static void rgbaToAbgrInPlace(@Length(per = 4) byte[] pixels) {
        for (int p = 0; p + 3 < pixels.length; p += 4) {
            byte r = pixels[p], g = pixels[p + 1], b = pixels[p + 2], a = pixels[p + 3];
            pixels[p] = a;
            pixels[p + 1] = b;
            pixels[p + 2] = g;
            pixels[p + 3] = r;
        }
    }

    @Case
    static void alphaChannel(@Length(per = 4) byte[] rgba, byte[] alpha, @Count int n) {
        for (int i = 0; i < n; i++) alpha[i] = rgba[4 * i + 3];
    }

    @Case
    static void splitStereo(@Length(per = 2) short[] pcm, float[] left, float[] right, @Count int n) {
        for (int i = 0; i < n; i++) {
            left[i] = pcm[2 * i] * (1f / 32768);
            right[i] = pcm[2 * i + 1] * (1f / 32768);
        }
    }

    @Case
    static void midAndSide(@Length(per = 2) short[] pcm, short[] mid, short[] side, @Count int n) {
        for (int i = 0; i < n; i++) {
            int left = pcm[2 * i];
            int right = pcm[2 * i + 1];
            mid[i] = (short) ((left + right) >> 1);
            side[i] = (short) ((left - right) >> 1);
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
    static void bigEndianInts(
            @Length(per = 4, plus = 3) byte[] in, @Range(max = 3) int offset, int[] out, @Count int n) {
        for (int i = 0; i < n; i++, offset += 4) {
            out[i] = in[offset] << 24
                    | (in[offset + 1] & 255) << 16
                    | (in[offset + 2] & 255) << 8
                    | in[offset + 3] & 255;
        }
    }

    @Case
    static void hex(byte[] in, @Length(per = 2) byte[] out) {
        for (int i = 0, j = 0; i < in.length; i++) {
            out[j++] = HEX[in[i] >> 4 & 15];
            out[j++] = HEX[in[i] & 15];
        }
    }

    @Case
    static void base64(@Length(per = 3) byte[] in, @Length(per = 4) byte[] out, @Count int groups) {
        for (int g = 0, i = 0, j = 0; g < groups; g++) {
            int bits = (in[i++] & 255) << 16 | (in[i++] & 255) << 8 | in[i++] & 255;
            out[j++] = BASE64[bits >>> 18];
            out[j++] = BASE64[bits >>> 12 & 63];
            out[j++] = BASE64[bits >>> 6 & 63];
            out[j++] = BASE64[bits & 63];
        }
    }

    @Case
    static void upperCase(byte[] in, byte[] out) {
        for (int i = 0; i < in.length; i++) {
            byte c = in[i];
            if (c >= 'a' && c <= 'z') out[i] = (byte) (c - 32);
            else out[i] = c;
        }
    }

    @Case
    static void leakyRelu(float[] in, float[] out) {
        for (int i = 0; i < in.length; i++) out[i] = in[i] > 0 ? in[i] : in[i] * 0.01f;
    }

    @Case
    static void mixClipped(short[] a, short[] b, short[] out) {
        for (int i = 0; i < out.length; i++) {
            int sum = a[i] + b[i];
            if (sum > Short.MAX_VALUE) sum = Short.MAX_VALUE;
            else if (sum < Short.MIN_VALUE) sum = Short.MIN_VALUE;
            out[i] = (short) sum;
        }
    }

    @Case
    static void copyOpaque(int[] sprite, int[] screen) {
        for (int i = 0; i < sprite.length; i++) {
            if (sprite[i] < 0) screen[i] = sprite[i];
        }
    }

    @Case
    static int countAbove(byte[] samples, @Range(min = -5, max = 260) int threshold) {
        int count = 0;
        for (byte s : samples) {
            if ((s & 255) > threshold) count++;
        }
        return count;
    }

    @Case
    static void complexAccumulate(
            @Length(per = 2) float[] a, @Length(per = 2) float[] b, @Length(per = 2) float[] sum, @Count int n) {
        for (int i = 0; i < n; i++) {
            float ar = a[2 * i], ai = a[2 * i + 1], br = b[2 * i], bi = b[2 * i + 1];
            sum[2 * i] = Math.fma(-ai, bi, Math.fma(ar, br, sum[2 * i]));
            sum[2 * i + 1] = Math.fma(ai, br, Math.fma(ar, bi, sum[2 * i + 1]));
        }
    }

    @Case
    static void lengthSquared(@Length(per = 3) float[] xyz, float[] out, @Count int n) {
        for (int i = 0; i < n; i++) {
            float x = xyz[3 * i], y = xyz[3 * i + 1], z = xyz[3 * i + 2];
            out[i] = Math.fma(z, z, Math.fma(y, y, x * x));
        }
    }

    @Case
    static void rotateXor(byte[] in, byte[] out) {
        for (int i = 0; i < in.length; i++) {
            int v = in[i] & 255;
            out[i] = (byte) ((v << 2 ^ v >> 6) ^ 0xAA);
        }
    }

    @Case
    static void reverseBits(byte[] in, byte[] out) {
        for (int i = 0; i < in.length; i++) {
            int v = in[i] & 255;
            v = (v & 0xF0) >> 4 | (v & 0x0F) << 4;
            v = (v & 0xCC) >> 2 | (v & 0x33) << 2;
            out[i] = (byte) ((v & 0xAA) >> 1 | (v & 0x55) << 1);
        }
    }

    @Case
    static void xorOfRotations(byte[] in, byte[] out) {
        for (int i = 0; i < in.length; i++) {
            int v = in[i] & 255, sum = v;
            for (int r = 1; r <= 4; r++) sum ^= v << r | v >> (8 - r);
            out[i] = (byte) (sum ^ 0x63);
        }
    }

    @Case
    static void gfMultiplyAdd(@Range(max = 255) int coefficient, byte[] in, byte[] parity) {
        byte[] row = GF_PRODUCT[coefficient];
        for (int i = 0; i < in.length; i++) parity[i] ^= row[in[i] & 255];
    }

    @Case
    static void addInts(int[] a, int[] b, int[] c) {
        for (int i = 0; i < c.length; i++) c[i] = a[i] + b[i];
    }

    @Case
    static void axpy(float a, float[] x, float[] y, float[] z) {
        for (int i = 0; i < z.length; i++) z[i] = Math.fma(a, x[i], y[i]);
    }

    /** Compiled with weft.fp.reorder. */
    static final class Reordered {
        private Reordered() {}

        @Case
        static float dot(float[] a, float[] b) {
            float sum = 0;
            for (int i = 0; i < a.length; i++) sum += a[i] * b[i];
            return sum;
        }
    }
}
