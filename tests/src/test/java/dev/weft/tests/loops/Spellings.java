package dev.weft.tests.loops;

import dev.weft.tests.harness.Case;
import dev.weft.tests.harness.Case.Count;
import dev.weft.tests.harness.Case.Direct;
import dev.weft.tests.harness.Case.Expect;
import dev.weft.tests.harness.Case.Length;
import dev.weft.tests.harness.Case.Range;
import dev.weft.tests.harness.Case.Table;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;

/** Control flow and state that the front end must see through, or must notice that it cannot. */
@SuppressWarnings({"OperatorPrecedence", "NarrowingCompoundAssignment"}) // Spelled as in real code.
final class Spellings {
    private Spellings() {}

    private static final VarHandle BUFFER_INT =
            MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);

    static final class Meter {
        byte peak = Byte.MIN_VALUE;
        int total;
        volatile int progress;

        void measure(byte[] stereo) {
            for (int i = 0; i + 1 < stereo.length; i += 2) {
                if (stereo[i] > peak) peak = stereo[i];
                total += stereo[i + 1];
            }
        }

        void share(Meter other, byte[] stereo) {
            for (int i = 0; i + 1 < stereo.length; i += 2) {
                total += stereo[i];
                other.total ^= stereo[i + 1];
            }
        }

        @SuppressWarnings("NonAtomicVolatileUpdate") // One thread runs it.
        void report(byte[] stereo) {
            for (int i = 0; i + 1 < stereo.length; i += 2) progress += stereo[i];
        }
    }

    @Case(compile = "$Meter#measure")
    static int stateInFields(@Length(per = 2) byte[] stereo) {
        Meter meter = new Meter();
        meter.measure(stereo);
        return meter.total * 256 + meter.peak;
    }

    @Case(compile = "$Meter#share")
    static int holdersMayBeOneObject(@Length(per = 2) byte[] stereo, @Range(max = 3) int same) {
        Meter meter = new Meter();
        Meter other = same == 0 ? meter : new Meter();
        meter.share(other, stereo);
        return meter.total * 31 + other.total;
    }

    @Case(value = Expect.DECLINED, compile = "$Meter#report")
    static int volatileField(@Length(per = 2) byte[] stereo) {
        Meter meter = new Meter();
        meter.report(stereo);
        return meter.progress;
    }

    @Case
    static void sumsInElements(@Length(per = 2) int[] pairs, @Table(2) int[] sums, @Count int n) {
        for (int i = 0; i < n; i++) {
            sums[0] += pairs[2 * i];
            sums[1] += pairs[2 * i + 1] & 255;
        }
    }

    @Case
    static void cursorInAnElement(short[] in, @Length(per = 2) byte[] out, @Table(1) @Range(max = 0) int[] cursor) {
        for (short sample : in) {
            out[cursor[0]++] = (byte) (sample >> 8);
            out[cursor[0]++] = (byte) sample;
        }
    }

    @Case
    static void innerLoopUpToAnEnd(@Length(per = 4) byte[] in, @Range(min = 2, max = 4) int bands, short[] out) {
        for (int i = 0, p = 0; i < out.length; i++) {
            int sum = 0;
            for (int end = p + bands; p < end; p++) sum += in[p] & 255;
            out[i] = (short) sum;
        }
    }

    @Case
    static void innerLoopCountsDown(int[] in, @Range(min = 2, max = 4) int size, @Length(per = 4) byte[] out) {
        int p = 0;
        for (int value : in) {
            for (int b = size - 1; b >= 0; b--) out[p++] = (byte) (value >> 8 * b);
        }
    }

    @Case
    static void innerLoopOverTaps(@Length(plus = 3) float[] in, @Table(4) float[] taps, float[] out) {
        for (int i = 0; i < out.length; i++) {
            float sum = 0;
            for (int k = 0; k < taps.length; k++) sum += taps[k] * in[i + k];
            out[i] = sum;
        }
    }

    @Case
    static void innerLoopBreaks(@Length(per = 4) byte[] in, byte[] firstNegative) {
        for (int i = 0; i < firstNegative.length; i++) {
            int k = 0;
            while (k < 4 && in[4 * i + k] >= 0) k++;
            firstNegative[i] = (byte) k;
        }
    }

    @Case
    static void continuesTheOuterLoop(@Length(per = 3) byte[] rgb, int[] out) {
        pixels:
        for (int i = 0; i < out.length; i++) {
            for (int band = 0; band < 3; band++) {
                if (rgb[3 * i + band] < -64) continue pixels;
            }
            out[i] = rgb[3 * i];
        }
    }

    @Case
    static void twoInnerLevels(@Length(per = 4) short[] matrices, @Length(per = 4) short[] out, @Count int n) {
        for (int m = 0; m < n; m++) {
            for (int row = 0; row < 2; row++) {
                for (int column = 0; column < 2; column++)
                    out[4 * m + 2 * column + row] = matrices[4 * m + 2 * row + column];
            }
        }
    }

    @Case
    static void switchOnData(@Range(max = 9) byte[] in, byte[] out) {
        for (int i = 0; i < in.length; i++) {
            out[i] = switch (in[i]) {
                case 1, 7 -> 'a';
                case 2 -> (byte) -in[i];
                case 3, 4, 5 -> 'c';
                default -> in[i];
            };
        }
    }

    @Case
    static void switchOnAMode(@Length(per = 3) byte[] rgb, @Range(max = 2) int mode, byte[] out) {
        for (int i = 0; i < out.length; i++) {
            switch (mode) {
                case 0 -> out[i] = rgb[3 * i];
                case 1 -> out[i] = (byte) Math.max(rgb[3 * i + 1], rgb[3 * i + 2]);
                case 2 -> out[i] ^= rgb[3 * i + 2];
                default -> throw new IllegalArgumentException();
            }
        }
    }

    @Case
    static void manyFlags(@Length(per = 2) short[] in, @Range(max = 15) int flags, short[] out) {
        for (int i = 0; i < out.length; i++) {
            int v = in[2 * i];
            if ((flags & 1) != 0) v = v * 3;
            if ((flags & 2) != 0) v = v >> 2;
            if ((flags & 4) != 0) v = v ^ 0x55;
            if ((flags & 8) != 0) v = -v;
            out[i] = (short) v;
        }
    }

    @Case
    static void divisorMayBeZero(@Length(per = 2) byte[] in, @Range(max = 2) int divisor, int scale, int[] out) {
        for (int i = 0; i < out.length; i++) out[i] = in[2 * i] + (divisor == 0 ? 7 : scale / divisor);
    }

    @Case
    static int rareCall(@Length(per = 2) @Range(max = 100) byte[] in, byte[] out) {
        StringBuilder complaints = new StringBuilder();
        for (int i = 0; i < out.length; i++) {
            if (in[2 * i] < 0) complaints.append(i);
            out[i] = (byte) (in[2 * i] + in[2 * i + 1]);
        }
        return complaints.toString().hashCode();
    }

    @Case
    static void exactArithmetic(@Length(per = 2) @Range(min = -1000, max = 1000) int[] in, int[] out) {
        for (int i = 0; i < out.length; i++) out[i] = Math.subtractExact(Math.addExact(in[2 * i], in[2 * i + 1]), 5);
    }

    @Case
    static void roundsAndCopiesSigns(@Length(per = 2) float[] in, int[] out) {
        for (int i = 0; i < out.length; i++) {
            out[i] = Math.round(in[2 * i] * 100)
                    + (int) Math.signum(in[2 * i + 1])
                    + (Float.isFinite(in[2 * i]) ? 1 : 0);
        }
    }

    @Case
    static void threeWayCompare(@Length(per = 2) int[] in, byte[] out) {
        for (int i = 0; i < out.length; i++) {
            out[i] = (byte) (Integer.compare(in[2 * i], in[2 * i + 1]) * 3 + Integer.compareUnsigned(in[2 * i], 99));
        }
    }

    @Case
    static void flagsInBooleans(@Length(per = 2) byte[] in, boolean[] equal) {
        for (int i = 0; i < equal.length; i++) equal[i] ^= in[2 * i] < in[2 * i + 1];
    }

    @Case(compile = "#readInts", sharesProfiles = true)
    static void eitherByteOrder(@Length(per = 8) ByteBuffer in, boolean big, int[] out) {
        readInts(in.order(big ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN), out);
    }

    static void readInts(ByteBuffer in, int[] out) {
        for (int i = 0; i < out.length; i++) out[i] = in.getInt(8 * i) >> 3;
    }

    @Case(compile = "#addPairs", sharesProfiles = true)
    static void eitherKindOfBuffer(
            @Length(per = 2) ByteBuffer heap, @Direct @Length(per = 2) ByteBuffer direct, boolean which, byte[] out) {
        addPairs(which ? heap : direct, out);
    }

    static void addPairs(ByteBuffer in, byte[] out) {
        for (int i = 0; i < out.length; i++) out[i] = (byte) (in.get() + in.get());
    }

    @Case(sharesProfiles = true)
    static void handleOnABuffer(@Direct @Length(per = 4) ByteBuffer in, int[] out) {
        for (int i = 0; i < out.length; i++) out[i] = (int) BUFFER_INT.get(in, 4 * i);
    }

    @Case(Expect.ANYTHING)
    static void bufferReadOnlyWhereItFits(@Direct @Table(40) ByteBuffer in, @Length(per = 2) byte[] out, @Count int n) {
        for (int i = 0; i < n; i++) out[2 * i] = i < in.limit() ? in.get(i) : 0;
    }

    @Case(compile = "#charsOf", sharesProfiles = true)
    static void latin1String(byte[] text, @Length(per = 2) byte[] out) {
        charsOf(new String(text, StandardCharsets.ISO_8859_1), out);
    }

    static void charsOf(String text, byte[] out) {
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            out[2 * i] = (byte) (c >> 8);
            out[2 * i + 1] = (byte) c;
        }
    }

    record Complex(float re, float im) {
        Complex times(Complex other) {
            return new Complex(re * other.re - im * other.im, re * other.im + im * other.re);
        }
    }

    @Case
    static void temporaryObjects(@Length(per = 2) float[] a, @Length(per = 2) float[] b) {
        for (int i = 0; i + 1 < b.length; i += 2) {
            Complex product = new Complex(a[i], a[i + 1]).times(new Complex(b[i], b[i + 1]));
            b[i] = product.re();
            b[i + 1] = product.im();
        }
    }

    @Case
    static int temporaryObjectAcrossTheLoop(@Length(per = 2) byte[] in, @Count int n) {
        Meter meter = new Meter();
        for (int i = 0; i < n; i++) meter.total += (int) new Complex(in[2 * i], in[2 * i + 1]).im();
        return meter.total;
    }

    @Case
    static void scratchArray(@Length(per = 3) byte[] rgb, byte[] gray) {
        int[] pixel = new int[3];
        for (int i = 0; i < gray.length; i++) {
            for (int band = 0; band < 3; band++) pixel[band] = rgb[3 * i + band] & 255;
            gray[i] = (byte) ((pixel[0] + pixel[1] + pixel[2]) / 3);
        }
    }

    @Case(Expect.DECLINED)
    static void alwaysShort(@Table(8) byte[] in, @Table(4) byte[] out) {
        for (int i = 0; i < 4; i++) out[i] = in[2 * i];
    }

    @Case
    static int twoLoopsInARow(@Length(per = 2) byte[] in, short[] out) {
        int p = 0;
        for (; p < out.length / 2; p++) out[p] = in[2 * p];
        int sum = p;
        for (; p < out.length; p++) sum += in[2 * p + 1];
        return sum;
    }
}
