package dev.weft.tests.aarch64;

import dev.weft.tests.harness.Case;
import dev.weft.tests.harness.Case.Expect;
import dev.weft.tests.harness.Case.Length;

/** Loops of multiply-adds that must stay in order, for a core that balances chains. */
final class Chains {
    private Chains() {}

    /** Four doubles do not fit a register, so this stays scalar. */
    @Case(value = Expect.INSTALLED, passes = "balance-fp-ops")
    static double moments(double[] x, double[] y) {
        double xx = 0, xy = 0, yy = 0, cubes = 0;
        for (int i = 0; i < x.length; i++) {
            double a = x[i], b = y[i], sum = a + b;
            xx = Math.fma(a, a, Math.fma(a, sum, xx));
            xy = Math.fma(a, b, Math.fma(sum, sum, xy));
            yy = Math.fma(b, b, Math.fma(b, sum, yy));
            cubes = Math.fma(sum, b, Math.fma(b, a, cubes));
        }
        return xx + xy + yy + cubes;
    }

    /**
     * The first loop gets this taken whether or not chains are balanced, so the two forms can be compared. Each chain ends
     * within its iteration, so no deoptimization state pins it, and an allocator gives one after another the same register.
     */
    @Case
    static double chainsAfterAKernel(@Length(per = 2) int[] pairs, int[] sums, double[] x) {
        for (int i = 0; i < sums.length; i++) sums[i] = pairs[2 * i] + pairs[2 * i + 1];
        double last = 1;
        for (double a : x) {
            double gap = a - last;
            double p = Math.fma(a, gap, Math.fma(a, a, gap * gap));
            double q = Math.fma(p, gap, Math.fma(a, last, p * a));
            double r = Math.fma(q, gap, Math.fma(last, last, q * last));
            double s = Math.fma(r, a, Math.fma(gap, last, r * gap));
            last = a / s;
        }
        return last;
    }

    /** Two floats fill half a register. */
    @Case
    static float pairs(@Length(per = 2) float[] a, @Length(per = 2) float[] b) {
        float even = 0, odd = 0;
        for (int i = 0; i < a.length; i += 2) {
            even = Math.fma(a[i], b[i], even);
            odd = Math.fma(a[i + 1], b[i + 1], odd);
        }
        return even - odd;
    }
}
