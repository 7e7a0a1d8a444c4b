package dev.weft.tests.loops;

import dev.weft.tests.harness.Case;
import dev.weft.tests.harness.Case.Expect;
import dev.weft.tests.harness.Case.Length;
import dev.weft.tests.harness.Case.Range;

/** Loops that look at a running value in each iteration, kept in a variable or in the array itself. */
final class RunningTotals {
    private RunningTotals() {}

    @Case(passes = "scans")
    static int prefixSum(int[] in, int[] out, int sum) {
        for (int i = 0; i < in.length; i++) out[i] = sum += in[i];
        return sum;
    }

    @Case(passes = "scans")
    static void prefixSumInPlace(int[] a) {
        for (int i = 1; i < a.length; i++) a[i] += a[i - 1];
    }

    /** Four lanes gain little on a chain of additions. */
    @Case(Expect.ANYTHING)
    static long offsetsOfLengths(short[] lengths, long[] offsets, long next) {
        for (int i = 0; i < lengths.length; i++) {
            offsets[i] = next;
            next += lengths[i] & 0xffff;
        }
        return next;
    }

    @Case(passes = "scans")
    static int lowBytesOfASum(byte[] deltas, byte[] out, int sum) {
        for (int i = 0; i < deltas.length; i++) {
            sum += deltas[i];
            out[i] = (byte) sum;
        }
        return sum;
    }

    @Case(passes = "scans")
    static int twelveBitPhase(short[] steps, short[] out, int phase) {
        for (int i = 0; i < steps.length; i++) {
            out[i] = (short) phase;
            phase = (phase - steps[i]) & 0xfff;
        }
        return phase;
    }

    @Case(passes = "scans")
    static void suffixXor(long[] a) {
        for (int i = a.length - 2; i >= 0; i--) a[i] ^= a[i + 1];
    }

    @Case(passes = "scans")
    static void deltaFilterOfThree(byte[] row) {
        for (int i = 3; i < row.length; i++) row[i] += row[i - 3];
    }

    @Case(passes = "scans")
    static void deltaFilterDownwards(short[] row) {
        for (int i = row.length - 6; i >= 0; i--) row[i] = (short) (row[i + 5] - row[i]);
    }

    @Case(passes = {"lags", "scans"})
    static void deltaFilterOfAnyPixel(byte[] row, @Range(min = 1, max = 4) int pixel) {
        for (int i = pixel; i < row.length; i++) row[i] = (byte) ((row[i] & 255) + (row[i - pixel] & 255));
    }

    @Case(passes = "scans")
    static void channelsByHand(@Length(per = 3) byte[] rgb) {
        for (int i = 3; i + 2 < rgb.length; i += 3) {
            rgb[i] += rgb[i - 3];
            rgb[i + 1] += rgb[i - 2];
            rgb[i + 2] += rgb[i - 1];
        }
    }

    @Case(passes = "scans")
    static int stereoInLocals(@Length(per = 2) short[] pcm, short left, short right) {
        for (int i = 0; i + 1 < pcm.length; i += 2) {
            pcm[i] = left += pcm[i];
            pcm[i + 1] = right += pcm[i + 1];
        }
        return left << 16 ^ right;
    }

    @Case(passes = "scans")
    static void unrolledByHand(@Length(per = 4, plus = 1) int[] a) {
        for (int i = 1; i + 3 < a.length; i += 4) {
            a[i] += a[i - 1];
            a[i + 1] += a[i];
            a[i + 2] += a[i + 1];
            a[i + 3] += a[i + 2];
        }
    }

    @Case(passes = "scans")
    static void intoAnotherArray(int[] counts, @Length(plus = 1) int[] starts, int[] doubled) {
        for (int i = 0; i < counts.length; i++) {
            starts[i + 1] = starts[i] + counts[i];
            doubled[i] = 2 * counts[i];
        }
    }

    @Case(Expect.ANYTHING)
    static int deltaOfDeltas(short[] in, int[] out, int delta, int value) {
        for (int i = 0; i < in.length; i++) {
            delta += in[i];
            out[i] = value += delta;
        }
        return delta ^ value;
    }

    @Case(passes = "scans")
    static int drawdown(@Range(max = 100_000) int[] prices, int peak) {
        int worst = 0;
        for (int price : prices) {
            worst = Math.max(worst, peak - price);
            peak = Math.max(peak, price);
        }
        return worst + peak;
    }

    @Case(passes = "scans")
    static int rankOfEachMatch(byte[] in, int[] ranks) {
        int rank = 0;
        for (int i = 0; i < in.length; i++) {
            if (in[i] < 0) rank++;
            ranks[i] = rank;
        }
        return rank;
    }

    @Case(passes = "scans")
    static int untilTheBudgetIsSpent(
            @Range(max = 3) int[] costs, int[] spent, @Range(min = 300, max = 3000) int budget) {
        int total = 0;
        for (int i = 0; i < costs.length; i++) {
            total += costs[i];
            if (total > budget) return -i;
            spent[i] = total;
        }
        return total;
    }

    @Case(passes = "scans", compile = "$Decoder#decode")
    static int inAField(int[] zigzag, int[] out, int first) {
        Decoder decoder = new Decoder();
        decoder.last = first;
        decoder.decode(zigzag, out);
        return decoder.last;
    }

    static final class Decoder {
        int last;

        void decode(int[] zigzag, int[] out) {
            for (int i = 0; i < zigzag.length; i++) {
                last += zigzag[i] >>> 1 ^ -(zigzag[i] & 1);
                out[i] = last;
            }
        }
    }

    @Case(Expect.DECLINED)
    static void averageFilter(byte[] row) {
        for (int i = 1; i < row.length; i++) row[i] += (byte) ((row[i - 1] & 255) >> 1);
    }

    @Case(Expect.DECLINED)
    static float floatsKeepTheirOrder(float[] in, float[] out) {
        float sum = 0;
        for (int i = 0; i < in.length; i++) out[i] = sum += in[i];
        return sum;
    }
}
