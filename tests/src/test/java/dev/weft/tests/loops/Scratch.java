package dev.weft.tests.loops;

import dev.weft.tests.harness.Case;
import dev.weft.tests.harness.Case.Count;
import dev.weft.tests.harness.Case.Expect;
import dev.weft.tests.harness.Case.Length;
import dev.weft.tests.harness.Case.Range;
import dev.weft.tests.harness.Case.Table;
import dev.weft.tests.harness.Case.Wild;

/** Small arrays as values, copies of a fixed size, and state machines that walk such arrays. */
final class Scratch {
    private Scratch() {}

    @Case
    static void copyPixels(@Length(per = 4) byte[] in, @Length(per = 3) byte[] out, @Count int n) {
        for (int i = 0; i < n; i++) System.arraycopy(in, 4 * i + 1, out, 3 * i, 3);
    }

    @Case(Expect.ANYTHING)
    static void copyOntoItself(@Length(per = 4) short[] a, @Count int n) {
        for (int i = 0; i < n; i++) System.arraycopy(a, 4 * i, a, 4 * i + 1, 3);
    }

    @Case(Expect.ANYTHING)
    static void copyNothing(@Length(per = 2) byte[] in, byte[] out, @Range(max = 40) @Wild int at) {
        for (int i = 0; i < out.length; i++) {
            System.arraycopy(in, at, out, i, 0);
            out[i] = in[2 * i];
        }
    }

    @Case
    static void throughScratch(@Length(per = 4) byte[] in, @Table(4) @Wild byte[] scratch, byte[] out) {
        for (int i = 0; i < out.length; i++) {
            System.arraycopy(in, 4 * i, scratch, 0, 4);
            out[i] = (byte) (scratch[0] + scratch[1] - scratch[3]);
        }
    }

    @Case
    static void freshArray(@Length(per = 4) byte[] in, @Length(per = 4) byte[] out, @Count int n) {
        for (int i = 0; i < n; i++) {
            byte[] block = new byte[4];
            System.arraycopy(in, 4 * i, block, 0, 3);
            byte[] copy = block.clone();
            for (int k = 0; k < 4; k++) block[k] ^= copy[3 - k];
            System.arraycopy(block, 0, out, 4 * i, 4);
        }
    }

    @Case(Expect.DECLINED)
    static void freshArrayAtAnIndexFromTheData(@Length(per = 4) byte[] in, byte[] out) {
        for (int i = 0; i < out.length; i++) {
            byte[] block = new byte[4];
            System.arraycopy(in, 4 * i, block, 0, 4);
            out[i] = block[block[0] & 3];
        }
    }

    private static final class Buffers {
        byte[] previous;
        byte[] current;
        int position;

        Buffers(byte[] previous, byte[] current, int position) {
            this.previous = previous;
            this.current = current;
            this.position = position;
        }

        void differences(byte[] in, byte[] out, int n) {
            for (int i = 0; i != n; i++) {
                System.arraycopy(in, 8 * i, current, 0, 8);
                for (int k = 0; k < 8; k++) out[8 * i + k] = (byte) (current[k] ^ previous[k]);
                byte[] spare = previous;
                previous = current;
                current = spare;
            }
        }

        void keepEach(byte[] in, int n) {
            for (int i = 0; i < n; i++) {
                byte[] block = new byte[4];
                System.arraycopy(in, 4 * i, block, 0, 4);
                current = block;
            }
        }

        void reverseBlocks(byte[] in, byte[] out) {
            int written = 0;
            for (int i = 0; i < in.length; i++) {
                current[position++] = in[i];
                if (position == 8) {
                    for (int k = 0; k < 8; k++) out[written++] = current[7 - k];
                    position = 0;
                }
            }
        }
    }

    @Case(compile = "$Buffers#differences", passes = "words")
    static byte[] swappedFields(
            @Length(per = 8) byte[] in,
            @Length(per = 8) byte[] out,
            @Table(8) @Wild byte[] first,
            @Table(8) byte[] second,
            @Count int n) {
        Buffers buffers = new Buffers(first, second, 0);
        buffers.differences(in, out, n);
        return buffers.previous;
    }

    @Case(value = Expect.DECLINED, compile = "$Buffers#keepEach")
    static byte[] freshArrayEscapes(@Length(per = 4) byte[] in, @Count int n) {
        Buffers buffers = new Buffers(in, in, 0);
        buffers.keepEach(in, n);
        return buffers.current;
    }

    @Case(compile = "$Buffers#reverseBlocks")
    static int positionInAField(
            @Length(per = 8, plus = 3) byte[] in,
            @Length(per = 8, plus = 16) byte[] out,
            @Table(8) @Wild byte[] buffer,
            @Range(max = 1) @Wild int position) {
        Buffers buffers = new Buffers(buffer, buffer, position);
        buffers.reverseBlocks(in, out);
        return buffers.position;
    }

    /** It starts near the end, so that each carry and the wrap happen. */
    @Case(passes = "digits")
    static void countWithoutBranches(
            @Length(per = 4) byte[] out, @Table(4) @Range(min = -2, max = -1) byte[] counter, @Count int n) {
        for (int i = 0; i < n; i++) {
            int carry = 1;
            for (int k = 3; k >= 0; k--) {
                carry += counter[k] & 255;
                counter[k] = (byte) carry;
                carry >>>= 8;
            }
            for (int k = 0; k < 4; k++) out[4 * i + k] ^= counter[k];
        }
    }

    @Case(passes = "digits")
    static void countWithBranches(
            @Length(per = 2) byte[] out, @Table(2) @Range(min = -3, max = 0) byte[] counter, @Count int n) {
        for (int i = 0; i < n; i++) {
            out[2 * i] ^= counter[1];
            out[2 * i + 1] ^= counter[0];
            if (++counter[0] == 0) counter[1]++;
        }
    }

    @Case(Expect.ANYTHING)
    static void countUntilItWraps(
            @Length(per = 2) byte[] out, @Table(2) @Range(min = -40, max = -1) byte[] counter, @Count int n) {
        counter[1] |= -2;
        for (int i = 0; i < n; i++) {
            out[2 * i] ^= counter[1];
            out[2 * i + 1] ^= counter[0];
            if (++counter[0] == 0 && ++counter[1] == 0) throw new IllegalStateException();
        }
    }

    @Case(Expect.ANYTHING)
    static void countInSixDigits(
            @Length(per = 2) byte[] out, @Table(6) @Range(min = -2, max = -1) byte[] counter, @Count int n) {
        counter[1] = counter[2] = -1;
        for (int i = 0; i < n; i++) {
            int carry = 1;
            for (int k = 0; k < 6; k++) {
                carry += counter[k] & 255;
                counter[k] = (byte) carry;
                carry >>= 8;
            }
            out[2 * i] ^= counter[4];
            out[2 * i + 1] ^= counter[0];
        }
    }

    @Case(Expect.ANYTHING)
    static void carryOneTooEarly(
            @Length(per = 2) byte[] out, @Table(2) @Range(min = -3, max = 0) byte[] counter, @Count int n) {
        for (int i = 0; i < n; i++) {
            out[2 * i] ^= counter[1];
            out[2 * i + 1] ^= counter[0];
            if (++counter[0] == -1) counter[1]++;
        }
    }

    /** The position is reset only when the next byte is needed. */
    @Case
    static int positionInALocal(
            @Length(per = 4, plus = 4) byte[] in, @Length(per = 4) byte[] out, @Table(4) @Wild byte[] window) {
        int position = 4;
        for (int i = 0, left = out.length; left > 0; i++, left--) {
            if (position == 4) {
                for (int k = 0; k < 4; k++) window[k] = in[i + 3 - k];
                position = 0;
            }
            out[i] = (byte) (in[i] - window[position++]);
        }
        return position;
    }
}
