package dev.weft.tests.loops;

import dev.weft.tests.harness.Case;
import dev.weft.tests.harness.Case.Expect;
import dev.weft.tests.harness.Case.Length;
import dev.weft.tests.harness.Case.Range;

/** Conditions, which become masks, selects and saturating instructions. */
@SuppressWarnings({"OperatorPrecedence", "NarrowingCompoundAssignment"}) // Spelled as in real code.
final class Branches {
    @SuppressWarnings("StaticAssignmentOfThrowable") // Thrown too often for a stack trace each time.
    private static final IllegalArgumentException NO_NIBBLE = new IllegalArgumentException("not a nibble");

    private Branches() {}

    @Case
    static void upperCase(byte[] in, byte[] out) {
        for (int i = 0; i < in.length; i++) {
            byte c = in[i];
            if (c >= 'a' && c <= 'z') out[i] = (byte) (c - 32);
            else out[i] = c;
        }
    }

    @Case
    static void hexDigits(@Range(max = 15) byte[] in, char[] out) {
        for (int i = 0; i < in.length; i++) out[i] = (char) (in[i] < 10 ? '0' + in[i] : 'a' - 10 + in[i]);
    }

    @Case
    static void leakyRelu(float[] in, float[] out) {
        for (int i = 0; i < in.length; i++) out[i] = in[i] > 0 ? in[i] : in[i] * 0.01f;
    }

    @Case
    static void unorderedDoubles(double[] a, double[] b, double[] out) {
        for (int i = 0; i < out.length; i++) out[i] = !(a[i] <= b[i]) || Double.isNaN(b[i]) ? a[i] - b[i] : b[i];
    }

    @Case
    static void nested(byte[] in, byte[] out, @Range(max = 100) int low) {
        for (int i = 0; i < in.length; i++) {
            int v = in[i] & 255;
            if (v < low) {
                out[i] = 0;
            } else if (v > 200 || (v & 3) == 0) {
                out[i] = (byte) (v % 2 == 0 ? 255 : 254);
            } else {
                out[i] = (byte) (v - low);
            }
        }
    }

    @Case
    static void mixClipped(short[] a, short[] b, short[] out) {
        for (int i = 0; i < out.length; i++) {
            int sum = a[i] + b[i];
            if (sum > Short.MAX_VALUE) sum = Short.MAX_VALUE;
            else if (sum < Short.MIN_VALUE) sum = Short.MIN_VALUE;
            out[i] = (short) sum;
        }
    }

    @Case
    static void brighten(byte[] pixels, @Range(max = 255) int amount) {
        for (int i = 0; i < pixels.length; i++) pixels[i] = (byte) Math.min((pixels[i] & 255) + amount, 255);
    }

    @Case
    static void subtractToZero(byte[] a, byte[] b, byte[] out) {
        for (int i = 0; i < out.length; i++) {
            int difference = (a[i] & 255) - (b[i] & 255);
            out[i] = (byte) (difference < 0 ? 0 : difference);
        }
    }

    @Case
    static void clampToByte(@Range(min = -200, max = 500) int[] in, byte[] out) {
        for (int i = 0; i < out.length; i++) out[i] = (byte) Math.max(0, Math.min(255, in[i]));
    }

    @Case
    static void clampByLibrary(@Range(min = -50_000, max = 50_000) int[] in, short[] out) {
        for (int i = 0; i < out.length; i++) out[i] = (short) Math.clamp(in[i], -32768, 32767);
    }

    @Case
    static void clampByBits(@Range(min = -200, max = 500) short[] in, byte[] out) {
        for (int i = 0; i < out.length; i++) {
            int v = in[i];
            out[i] = (byte) ((v & ~255) == 0 ? v : ~v >> 31);
        }
    }

    @Case
    static void floatToPcm(float[] in, short[] out) {
        for (int i = 0; i < out.length; i++) {
            float v = in[i] * 200;
            out[i] = (short) (v > 32767 ? 32767 : v < -32768 ? -32768 : v);
        }
    }

    @Case
    static void absoluteDifference(byte[] a, byte[] b, byte[] out) {
        for (int i = 0; i < out.length; i++) {
            int x = a[i] & 255, y = b[i] & 255;
            out[i] = (byte) (x > y ? x - y : y - x);
        }
    }

    @Case
    static void averages(@Length(per = 2) byte[] in, byte[] up, byte[] down) {
        for (int i = 0; i < up.length; i++) {
            int sum = (in[2 * i] & 255) + (in[2 * i + 1] & 255);
            up[i] = (byte) ((sum + 1) >> 1);
            down[i] = (byte) (sum / 2);
        }
    }

    @Case
    static void longSelect(long[] a, long[] b, long[] out) {
        for (int i = 0; i < out.length; i++)
            out[i] = Long.compareUnsigned(a[i], b[i]) < 0 ? Math.abs(a[i]) : Math.max(a[i], b[i]);
    }

    @Case
    static void toFlags(float[] in, boolean[] out, float limit) {
        for (int i = 0; i < out.length; i++) out[i] = in[i] >= limit;
    }

    @Case
    static void invariantCondition(@Length(per = 2) byte[] in, short[] out, boolean bigEndian) {
        for (int i = 0; i < out.length; i++) {
            int first = in[2 * i] & 255, second = in[2 * i + 1] & 255;
            out[i] = (short) (bigEndian ? first << 8 | second : second << 8 | first);
        }
    }

    @Case
    static void copyOpaque(int[] sprite, int[] screen) {
        for (int i = 0; i < sprite.length; i++) {
            if (sprite[i] < 0) screen[i] = sprite[i];
        }
    }

    @Case
    static void skipWithContinue(float[] in, byte[] mask, float[] out) {
        for (int i = 0; i < in.length; i++) {
            if (mask[i] < 0) continue;
            out[i] += in[i];
        }
    }

    /** Not every target can mask a store of bytes. */
    @Case(Expect.ANYTHING)
    static void lowerCaseInPlace(byte[] text) {
        for (int i = 0; i < text.length; i++) {
            if (text[i] >= 'A' && text[i] <= 'Z') text[i] += 32;
        }
    }

    /** The profile never sees the extreme value. */
    @Case
    static void rareBranch(@Length(per = 2) int[] in, int[] out) {
        for (int i = 0; i < out.length; i++) {
            int v = in[2 * i];
            if (v == Integer.MIN_VALUE) out[i] = Integer.MAX_VALUE;
            else out[i] = -v;
        }
    }

    @Case
    static void rareThrow(@Range(max = 127) char[] text, byte[] ascii) {
        for (int i = 0; i < text.length; i++) {
            if (text[i] > 127) throw new IllegalArgumentException("not ASCII at " + i);
            ascii[i] = (byte) text[i];
        }
    }

    /** By its own profile, the helper throws in every few calls. */
    @Case(compile = "#joinNibbles")
    static void helperThatThrowsElsewhere(@Length(per = 2) @Range(max = 15) byte[] in, byte[] out) {
        for (int i = 0; i < out.length && i < 1000; i++) {
            try {
                out[i] = (byte) nibble(16);
            } catch (IllegalArgumentException _) {
                out[i] = -1;
            }
        }
        joinNibbles(in, out);
    }

    static void joinNibbles(byte[] in, byte[] out) {
        for (int i = 0; i < out.length; i++) out[i] = (byte) (nibble(in[2 * i]) << 4 | nibble(in[2 * i + 1]));
    }

    private static int nibble(int value) {
        if ((value & ~15) != 0) throw NO_NIBBLE;
        return value;
    }

    @Case(Expect.ANYTHING)
    static void smallSwitch(byte[] in, byte[] out) {
        for (int i = 0; i < in.length; i++) {
            out[i] = switch (in[i]) {
                case '+' -> '-';
                case '/' -> '_';
                default -> in[i];
            };
        }
    }
}
