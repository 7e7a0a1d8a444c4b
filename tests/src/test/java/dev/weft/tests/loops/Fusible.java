package dev.weft.tests.loops;

import java.awt.geom.Point2D;

/** One loop for each form of multiply-add. {@link FusionTest} names this class in {@code weft.fp.contract}. */
final class Fusible {
    private Fusible() {}

    static void productPlus(float[] xyz, float[] out) {
        for (int i = 0; i < out.length; i++) out[i] = xyz[3 * i] * xyz[3 * i + 1] + xyz[3 * i + 2];
    }

    static void plusProduct(float[] xyz, float[] out) {
        for (int i = 0; i < out.length; i++) out[i] = xyz[3 * i + 2] + xyz[3 * i] * xyz[3 * i + 1];
    }

    static void productMinus(float[] xyz, float[] out) {
        for (int i = 0; i < out.length; i++) out[i] = xyz[3 * i] * xyz[3 * i + 1] - xyz[3 * i + 2];
    }

    static void minusProduct(float[] xyz, float[] out) {
        for (int i = 0; i < out.length; i++) out[i] = xyz[3 * i + 2] - xyz[3 * i] * xyz[3 * i + 1];
    }

    static void negatedProductMinus(float[] xyz, float[] out) {
        for (int i = 0; i < out.length; i++) out[i] = -(xyz[3 * i] * xyz[3 * i + 1]) - xyz[3 * i + 2];
    }

    static void plusOneTimes(float[] xyz, float[] out) {
        for (int i = 0; i < out.length; i++) out[i] = (xyz[3 * i] + 1) * xyz[3 * i + 1];
    }

    static void minusOneTimes(float[] xyz, float[] out) {
        for (int i = 0; i < out.length; i++) out[i] = (xyz[3 * i] - 1) * xyz[3 * i + 1];
    }

    static void oneMinusTimes(float[] xyz, float[] out) {
        for (int i = 0; i < out.length; i++) out[i] = (1 - xyz[3 * i]) * xyz[3 * i + 1];
    }

    static void negativeOneMinusTimes(float[] xyz, float[] out) {
        for (int i = 0; i < out.length; i++) out[i] = (-1 - xyz[3 * i]) * xyz[3 * i + 1];
    }

    static void inDoubles(float[] xyz, float[] out) {
        for (int i = 0; i < out.length; i++) {
            double x = xyz[3 * i] / 3.0;
            out[i] = (float) (x * 3.0 - xyz[3 * i]);
        }
    }

    static void sharedProduct(float[] xyz, float[] out) {
        for (int i = 0; i < out.length; i++) {
            float product = xyz[3 * i] * xyz[3 * i + 1];
            out[i] = (product + xyz[3 * i + 2]) / (product - xyz[3 * i + 2]);
        }
    }

    static void inlinedFromElsewhere(float[] xyz, float[] out) {
        for (int i = 0; i < out.length; i++) out[i] = Fusions.productPlus(xyz[3 * i], xyz[3 * i + 1], xyz[3 * i + 2]);
    }

    static void productFromElsewhere(float[] xyz, float[] out) {
        for (int i = 0; i < out.length; i++) out[i] = Fusions.product(xyz[3 * i], xyz[3 * i + 1]) + xyz[3 * i + 2];
    }

    static void inlinedFromTheJdk(float[] xyz, float[] out) {
        for (int i = 0; i < out.length; i++) {
            out[i] = Fusions.lastBits(Point2D.distanceSq(xyz[3 * i] / 3.0, xyz[3 * i + 1] / 3.0, 0, 0));
        }
    }
}
