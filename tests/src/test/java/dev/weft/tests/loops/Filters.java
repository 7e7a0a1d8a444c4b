package dev.weft.tests.loops;

import dev.weft.tests.harness.Case;
import dev.weft.tests.harness.Case.Count;
import dev.weft.tests.harness.Case.Expect;
import dev.weft.tests.harness.Case.Length;
import dev.weft.tests.harness.Case.Offset;
import dev.weft.tests.harness.Case.Range;
import dev.weft.tests.harness.Case.Table;

/** Cursors that the data moves on. */
public final class Filters {
    private Filters() {}

    @Case(passes = "compression")
    static int keepLetters(@Range(min = ' ', max = '~') byte[] in, @Offset int at, byte[] out, @Count int count) {
        int n = at;
        for (int i = 0; i < count; i++) {
            if (in[i] >= 'A' && in[i] != '_') out[n++] = in[i];
        }
        return n;
    }

    @Case(passes = "compression")
    static int compactInPlace(@Range(max = 3) int[] values) {
        int n = 0;
        for (int value : values) {
            if (value != 0) values[n++] = value;
        }
        return n;
    }

    /** Writes a dropped element too, and the last such stays. */
    @Case(passes = "compression")
    static int selectRows(float[] column, int[] rows) {
        int n = 0;
        for (int i = 0; i < column.length; i++) {
            rows[n] = i;
            n += column[i] > 0 ? 1 : 0;
        }
        return n;
    }

    @Case(passes = "compression")
    static int advanceByBit(short[] in, short[] out) {
        int n = 0;
        for (short sample : in) {
            out[n] = (short) (sample >> 1);
            n += sample & 1;
        }
        return n;
    }

    @Case(passes = "compression")
    static int sparseVector(@Range(min = -1, max = 1) int[] dense, int[] indices, long[] values) {
        int n = 0;
        for (int i = 0; i < dense.length; i++) {
            if (dense[i] == 0) continue;
            indices[n] = i;
            values[n++] = dense[i];
        }
        return n;
    }

    @Case(passes = "compression")
    static long partition(int[] in, int[] negative, int[] others) {
        int low = 0, high = 0;
        for (int value : in) {
            if (value < 0) negative[low++] = value;
            else others[high++] = value;
        }
        return (long) low << 32 | high;
    }

    @Case(passes = "compression")
    static int twoArms(@Range(min = ' ', max = '~') char[] in, char[] out) {
        int n = 0;
        for (char c : in) {
            if (c >= 'a') out[n++] = c;
            else if (c >= 'A') out[n++] = (char) (c + 32);
        }
        return n;
    }

    @Case(passes = "compression")
    static int keepByTable(byte[] in, @Table(256) @Range(max = 1) byte[] keep, byte[] out) {
        int n = 0;
        for (byte b : in) {
            if (keep[b & 255] != 0) out[n++] = b;
        }
        return n;
    }

    /** The output has room for just the kept elements. */
    @Case(passes = "compression")
    static int[] exactFit(int[] in, @Range(min = 1, max = 3) int bits) {
        int count = 0;
        for (int value : in) count += (value & bits) == 0 ? 1 : 0;
        int[] out = new int[count];
        int n = 0;
        for (int value : in) {
            if ((value & bits) == 0) out[n++] = value;
        }
        return out;
    }

    @Case(passes = "compression")
    static int firstMatches(int[] in, int[] out, @Range(min = 300, max = 900) int limit) {
        int n = 0;
        for (int i = 0; i < in.length && n < limit; i++) {
            if (in[i] > 0) out[n++] = in[i];
        }
        return n;
    }

    /** The output starts ahead of the input, and falls back into it. */
    @Case(Expect.ANYTHING)
    static int fallBehind(@Length(plus = 300) int[] values) {
        int n = 280;
        for (int i = 0; i < values.length - 300; i++) {
            if (values[i] > 0) values[n++] = values[i] - 1;
        }
        return n;
    }

    /** The cursor moves without a store. */
    @Case(Expect.ANYTHING)
    static int leaveHoles(int[] in, int[] out) {
        int n = 0;
        for (int value : in) {
            if (value > 0) {
                if ((value & 1) == 0) out[n] = value;
                n++;
            }
        }
        return n;
    }

    /** Reads what it last stored. */
    @Case(Expect.ANYTHING)
    static int unique(@Length(plus = 1) @Range(max = 2) int[] values) {
        int n = 1;
        for (int i = 1; i < values.length; i++) {
            if (values[i] != values[n - 1]) values[n++] = values[i];
        }
        return n;
    }
}
