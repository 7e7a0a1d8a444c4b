package dev.weft.tests.loops;

import dev.weft.tests.harness.Case;
import dev.weft.tests.harness.Case.Count;
import dev.weft.tests.harness.Case.Expect;
import dev.weft.tests.harness.Case.Length;
import dev.weft.tests.harness.Case.Offset;
import dev.weft.tests.harness.Case.Range;
import dev.weft.tests.harness.Case.Table;

/** Loops that note where a minimum or maximum is. Small ranges make ties. */
final class Extrema {
    private Extrema() {}

    @Case
    static long firstMaximum(@Range(max = 200) int[] a, @Range(max = 220) int max) {
        int at = -1;
        for (int i = 0; i < a.length; i++) {
            if (a[i] > max) {
                max = a[i];
                at = i;
            }
        }
        return (long) max << 32 ^ at;
    }

    @Case
    static long lastMinimumDownwards(byte[] a, @Offset int from, @Count int n) {
        int min = 255;
        int at = 0;
        for (int i = from + n - 1; i >= from; i--) {
            int x = a[i] & 255;
            if (x <= min) at = i;
            min = Math.min(min, x);
        }
        return (long) min << 32 ^ at;
    }

    @Case(passes = "keys")
    static int byIndexAlone(@Range(max = 200) int[] a) {
        int best = 0;
        for (int i = 1; i < a.length; i++) {
            if (a[i] > a[best]) best = i;
        }
        return best;
    }

    @Case(passes = "keys")
    static int loudestSince(short[] a, @Offset int best) {
        for (int i = 0; i < a.length; i++) best = Math.abs(a[best]) <= Math.abs(a[i]) ? i : best;
        return best;
    }

    @Case(passes = "keys")
    static int byteByIndex(byte[] a) {
        int best = 0;
        for (int i = 1; i < a.length; i++) {
            if (a[i] < a[best]) best = i;
        }
        return best;
    }

    @Case
    static long floatPeak(float[] a, float max) {
        int at = -1;
        for (int i = 0; i < a.length; i++) {
            if (a[i] > max) {
                max = a[i];
                at = i;
            }
        }
        return (long) Float.floatToIntBits(max) << 32 ^ at;
    }

    /** The keys are zeros of both signs, and NaN for an infinite element. */
    @Case
    static double lastOfEqualZeros(double[] a, @Table(1) int[] where) {
        double min = 1;
        int at = -1;
        for (int i = 0; i < a.length; i++) {
            double zero = a[i] * 0;
            if (zero <= min) {
                min = zero;
                at = i;
            }
        }
        where[0] = at;
        return min;
    }

    @Case
    static long nearestUnvisited(@Range(max = 100) long[] distances, @Range(max = 1) byte[] visited) {
        long nearest = Long.MAX_VALUE;
        int at = -1;
        for (int i = 0; i < distances.length; i++) {
            if (visited[i] == 0 && distances[i] < nearest) {
                nearest = distances[i];
                at = i;
            }
        }
        return nearest * 65599 + at;
    }

    @Case
    static long unrolledByHand(@Length(per = 3) @Range(max = 300) int[] a) {
        int max = Integer.MIN_VALUE;
        int at = -1;
        for (int i = 0; i + 2 < a.length; i += 3) {
            if (a[i] > max) {
                max = a[i];
                at = i;
            }
            if (a[i + 1] > max) {
                max = a[i + 1];
                at = i + 1;
            }
            if (a[i + 2] > max) {
                max = a[i + 2];
                at = i + 2;
            }
        }
        return (long) max << 32 ^ at;
    }

    @Case
    static long bothEnds(short[] a) {
        int min = Integer.MAX_VALUE;
        int max = Integer.MIN_VALUE;
        int low = -1;
        int high = -1;
        for (int i = 0; i < a.length; i++) {
            if (a[i] < min) {
                min = a[i];
                low = i;
            }
            if (a[i] >= max) {
                max = a[i];
                high = i;
            }
        }
        return ((low * 65599L + high) * 65599 + min) * 65599 + max;
    }

    @Case(compile = "$Peak#scan")
    static long inFields(@Range(max = 200) int[] a) {
        Peak peak = new Peak();
        peak.scan(a);
        return peak.at * 65599 + peak.value;
    }

    static final class Peak {
        int value;
        long at = -1;

        void scan(int[] a) {
            for (int i = 0; i < a.length; i++) {
                if (a[i] > value) {
                    value = a[i];
                    at = 4L * i;
                }
            }
        }
    }

    /** A NaN takes the lead here, and the next element takes it back. */
    @Case(Expect.ANYTHING)
    static int negatedFloatTest(float[] a) {
        float max = 0;
        int at = -1;
        for (int i = 0; i < a.length; i++) {
            if (!(a[i] <= max)) {
                max = a[i];
                at = i;
            }
        }
        return at;
    }
}
