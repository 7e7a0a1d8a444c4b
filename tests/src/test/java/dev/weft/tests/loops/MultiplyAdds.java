package dev.weft.tests.loops;

import dev.weft.tests.harness.Case;
import dev.weft.tests.harness.Case.Count;
import dev.weft.tests.harness.Case.Expect;
import dev.weft.tests.harness.Case.Length;

/** Explicit {@code Math.fma}, which must stay exact, and products that must not be fused. */
@SuppressWarnings({"OperatorPrecedence", "NarrowingCompoundAssignment"}) // Spelled as in real code.
final class MultiplyAdds {
    private MultiplyAdds() {}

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
    static void lengthSquared(@Length(per = 3) float[] xyz, float[] out) {
        for (int i = 0; i < out.length; i++) {
            float x = xyz[3 * i], y = xyz[3 * i + 1], z = xyz[3 * i + 2];
            out[i] = Math.fma(z, z, Math.fma(y, y, x * x));
        }
    }

    /** Negating the result differs from negating the operands, in the sign of a zero. */
    @Case
    static void negatedForms(@Length(per = 2) double[] xy, double[] z, @Length(per = 4) double[] out) {
        for (int i = 0; i < z.length; i++) {
            double x = xy[2 * i], y = xy[2 * i + 1];
            out[4 * i] = Math.fma(x, y, -z[i]);
            out[4 * i + 1] = Math.fma(x, -y, z[i]);
            out[4 * i + 2] = Math.fma(-x, y, -z[i]);
            out[4 * i + 3] = -Math.fma(x, y, z[i]);
        }
    }

    @Case
    static float fourAccumulatorsOfSquares(@Length(per = 4) short[] a, @Length(per = 4) float[] b) {
        float s0 = 0, s1 = 0, s2 = 0, s3 = 0;
        for (int i = 0; i < a.length; i += 4) {
            float d0 = a[i] - b[i], d1 = a[i + 1] - b[i + 1], d2 = a[i + 2] - b[i + 2], d3 = a[i + 3] - b[i + 3];
            s0 = Math.fma(d0, d0, s0);
            s1 = Math.fma(d1, d1, s1);
            s2 = Math.fma(d2, d2, s2);
            s3 = Math.fma(d3, d3, s3);
        }
        return s0 + s1 + s2 + s3;
    }

    /** Bound by the latency of one multiply-add, in scalar and vector code alike, so there may be no gain. */
    @Case(Case.Expect.ANYTHING)
    static float fourAccumulators(@Length(per = 4) float[] a, @Length(per = 4) float[] b) {
        float s0 = 0, s1 = 0, s2 = 0, s3 = 0;
        for (int i = 0; i < a.length; i += 4) {
            s0 = Math.fma(a[i], b[i], s0);
            s1 = Math.fma(a[i + 1], b[i + 1], s1);
            s2 = Math.fma(a[i + 2], b[i + 2], s2);
            s3 = Math.fma(a[i + 3], b[i + 3], s3);
        }
        return s0 + s1 + s2 + s3;
    }

    @Case
    static void notFused(@Length(per = 3) float[] xyz, float[] out) {
        for (int i = 0; i < out.length; i++) out[i] = xyz[3 * i] * xyz[3 * i + 1] + xyz[3 * i + 2];
    }

    @Case(Expect.ANYTHING)
    static float notReordered(@Length(per = 2) float[] xy) {
        float sum = 0;
        for (int i = 0; i < xy.length; i += 2) sum += xy[i] * xy[i + 1];
        return sum;
    }
}
