package dev.weft.tests.loops;

import dev.weft.tests.harness.Case;
import dev.weft.tests.harness.Case.Count;
import dev.weft.tests.harness.Case.Expect;
import dev.weft.tests.harness.Case.Offset;

/** Plain loops on both sides of the line between what C2 vectorizes by itself and what it leaves scalar. */
@SuppressWarnings("OperatorPrecedence") // Spelled as in real code.
final class UnitStrides {
    private UnitStrides() {}

    @Case(Expect.DECLINED)
    static void mixAtOneOffset(float[] in, float[] out, @Offset int at, @Count int n) {
        for (int i = 0; i < n; i++) out[at + i] += in[at + i] * 0.5f;
    }

    @Case
    static void mixAtTwoOffsets(float[] in, @Offset int from, float[] out, @Offset int to, @Count int n) {
        for (int i = 0; i < n; i++) out[to + i] += in[from + i] * 0.5f;
    }

    @Case(Expect.DECLINED)
    static void convertAtTwoOffsets(int[] in, @Offset int from, float[] out, @Offset int to, @Count int n) {
        for (int i = 0; i < n; i++) out[to + i] = in[from + i] * 0.5f;
    }

    @Case(Expect.DECLINED)
    static void nextElement(int[] in, int[] out) {
        for (int i = 0; i < in.length - 1; i++) out[i] = in[i + 1] - in[i];
    }

    @Case
    static void previousElement(int[] in, int[] out) {
        for (int i = 1; i < in.length; i++) out[i] = in[i] - in[i - 1];
    }

    @Case(Expect.DECLINED)
    static void downwards(int[] in, int[] out) {
        for (int i = in.length - 1; i >= 0; i--) out[i] = 3 * in[i];
    }

    @Case(Expect.DECLINED)
    static void signedToFloat(short[] in, float[] out) {
        for (int i = 0; i < in.length; i++) out[i] = in[i] / 32768f;
    }

    @Case
    static void unsignedToFloat(short[] in, float[] out) {
        for (int i = 0; i < in.length; i++) out[i] = (in[i] & 0xffff) / 65536f;
    }

    @Case(Expect.DECLINED)
    static int sumOfProducts(int[] a, int[] b) {
        int sum = 0;
        for (int i = 0; i < a.length; i++) sum += a[i] * b[i];
        return sum;
    }

    @Case
    static int sumOfElements(int[] a) {
        int sum = 0;
        for (int element : a) sum += element;
        return sum;
    }

    @Case
    static void scalePackedPixels(int[] pixels) {
        for (int i = 0; i < pixels.length; i++) {
            int p = pixels[i], alpha = p >>> 24;
            pixels[i] = (p & 0xff00ff) * alpha >>> 8 & 0xff00ff | (p & 0xff00) * alpha >>> 8 & 0xff00;
        }
    }

    @Case
    static void blendPackedPixels(int[] top, int[] screen) {
        for (int i = 0; i < top.length; i++) {
            int p = top[i], q = screen[i], alpha = p >>> 24, rest = 255 - alpha;
            int r = (p >> 16 & 255) * alpha + (q >> 16 & 255) * rest >> 8;
            int g = (p >> 8 & 255) * alpha + (q >> 8 & 255) * rest >> 8;
            int b = (p & 255) * alpha + (q & 255) * rest >> 8;
            screen[i] = 0xff000000 | r << 16 | g << 8 | b;
        }
    }
}
