package dev.weft.tests.loops;

import dev.weft.tests.harness.Case;
import dev.weft.tests.harness.Case.Expect;
import dev.weft.tests.harness.Case.Length;
import dev.weft.tests.harness.Case.Range;
import dev.weft.tests.harness.Case.Table;

/** Variables that go round a few values, where another author would have written an inner loop. */
@SuppressWarnings({"OperatorPrecedence", "NarrowingCompoundAssignment"}) // Spelled as in real code.
final class Cycles {
    private Cycles() {}

    @Case(passes = "periods")
    static int channelCounter(@Length(per = 3) byte[] rgb, @Table(3) byte[] offsets) {
        int channel = 0;
        for (int i = 0; i < rgb.length; i++) {
            rgb[i] += offsets[channel];
            if (++channel == 3) channel = 0;
        }
        return channel;
    }

    /** Some calls start in the middle of the cycle, or outside it. */
    @Case(passes = "periods")
    static int channelFromAParameter(short[] in, @Table(9) short[] gains, @Range(max = 8) int stray, short[] out) {
        int channel = in.length % 3 == 0 ? stray : 0;
        for (int i = 0; i < in.length; i++) {
            out[i] = (short) (in[i] * gains[channel] >> 15);
            channel = (channel + 1) % 4;
        }
        return channel;
    }

    @Case(passes = "periods")
    static boolean nibblesByToggle(byte[] in, @Length(per = 2) byte[] out) {
        boolean high = true;
        int p = 0;
        for (int i = 0; i < out.length; i++) {
            out[i] = (byte) (high ? in[p] >> 4 & 15 : in[p++] & 15);
            high = !high;
        }
        return high;
    }

    @Case(passes = "periods")
    static void bitsByMask(byte[] in, @Length(per = 8) byte[] out) {
        int mask = 0x80;
        for (int i = 0, p = 0; i < out.length; i++) {
            out[i] = (byte) ((in[p] & mask) != 0 ? 255 : 0);
            mask >>= 1;
            if (mask == 0) {
                mask = 0x80;
                p++;
            }
        }
    }

    @Case(passes = "periods")
    static int bitPacker(@Length(per = 8, plus = 5) byte[] gray, byte[] out) {
        int bits = 0;
        int shift = 7;
        for (int i = 0, p = 0; i < gray.length; i++) {
            if (gray[i] < 0) bits |= 1 << shift;
            if (--shift < 0) {
                out[p++] = (byte) bits;
                bits = 0;
                shift = 7;
            }
        }
        return bits << 8 | shift;
    }

    /** It comes to rest, and never returns to its start. */
    @Case(Expect.ANYTHING)
    static void rampThatStops(byte[] in, @Length(per = 2) byte[] out) {
        int shift = 3;
        for (int i = 0; i < in.length; i++) {
            out[2 * i] = out[2 * i + 1] = (byte) (in[i] >> shift);
            if (shift > 0) shift--;
        }
    }
}
