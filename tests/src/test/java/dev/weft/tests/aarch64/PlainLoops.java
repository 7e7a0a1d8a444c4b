package dev.weft.tests.aarch64;

import dev.weft.tests.harness.Case;

/** The loops of the comparison with clang that the shared corpus does not have. */
final class PlainLoops {
    private PlainLoops() {}

    @Case(Case.Expect.ANYTHING)
    static void addInts(int[] a, int[] b, int[] c) {
        for (int i = 0; i < c.length; i++) c[i] = a[i] + b[i];
    }

    @Case(Case.Expect.ANYTHING)
    static void axpy(float a, float[] x, float[] y, float[] z) {
        for (int i = 0; i < z.length; i++) z[i] = Math.fma(a, x[i], y[i]);
    }

    @Case(Case.Expect.ANYTHING)
    static float dot(float[] a, float[] b) {
        float sum = 0;
        for (int i = 0; i < a.length; i++) sum += a[i] * b[i];
        return sum;
    }
}
