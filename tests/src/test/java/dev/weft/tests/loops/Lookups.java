package dev.weft.tests.loops;

import dev.weft.tests.harness.Case;
import dev.weft.tests.harness.Case.Count;
import dev.weft.tests.harness.Case.Expect;
import dev.weft.tests.harness.Case.Length;
import dev.weft.tests.harness.Case.Range;
import dev.weft.tests.harness.Case.Table;
import java.nio.charset.StandardCharsets;

/** Tables that are constants, fields and parameters. */
@SuppressWarnings({"OperatorPrecedence", "NarrowingCompoundAssignment"}) // Spelled as in real code.
final class Lookups {
    private Lookups() {}

    private static final byte[] HEX = "0123456789abcdef".getBytes(StandardCharsets.US_ASCII);
    private static final char[] BASE32 = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567".toCharArray();
    private static final byte[] BASE64 =
            "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/".getBytes(StandardCharsets.US_ASCII);

    /** Final, but its contents change. */
    static final byte[] PALETTE = new byte[16];

    static final class Alphabet {
        private final byte[] digits;

        Alphabet(byte[] digits) {
            this.digits = digits;
        }

        void encode(byte[] in, byte[] out) {
            for (int i = 0; i < in.length; i++) out[i] = digits[in[i] & 63];
        }
    }

    @Case
    static void hex(byte[] in, @Length(per = 2) byte[] out) {
        for (int i = 0, j = 0; i < in.length; i++) {
            out[j++] = HEX[in[i] >> 4 & 15];
            out[j++] = HEX[in[i] & 15];
        }
    }

    @Case
    static void hexWithAlphabet(byte[] in, @Table(16) char[] digits, @Length(per = 2) char[] out) {
        for (int i = 0; i < in.length; i++) {
            out[2 * i] = digits[(0xF0 & in[i]) >>> 4];
            out[2 * i + 1] = digits[0x0F & in[i]];
        }
    }

    @Case(Expect.ANYTHING)
    static void hexFromString(byte[] in, @Length(per = 2) char[] out) {
        for (int i = 0; i < in.length; i++) {
            out[2 * i] = "0123456789ABCDEF".charAt(in[i] >> 4 & 15);
            out[2 * i + 1] = "0123456789ABCDEF".charAt(in[i] & 15);
        }
    }

    @Case
    static void base32Digits(byte[] in, char[] out) {
        for (int i = 0; i < in.length; i++) out[i] = BASE32[in[i] >> 2 & 31];
    }

    @Case
    static void base64(@Length(per = 3) byte[] in, @Length(per = 4) byte[] out, @Count int groups) {
        for (int g = 0, i = 0, j = 0; g < groups; g++) {
            int bits = (in[i++] & 255) << 16 | (in[i++] & 255) << 8 | in[i++] & 255;
            out[j++] = BASE64[bits >>> 18];
            out[j++] = BASE64[bits >>> 12 & 63];
            out[j++] = BASE64[bits >>> 6 & 63];
            out[j++] = BASE64[bits & 63];
        }
    }

    @Case
    static void base64ByBytes(@Length(per = 3) byte[] in, @Table(64) byte[] digits, @Length(per = 4) byte[] out) {
        for (int i = 0, j = 0; i < in.length - 2; i += 3, j += 4) {
            int a = in[i], b = in[i + 1] & 255, c = in[i + 2] & 255;
            out[j] = digits[a >>> 2 & 63];
            out[j + 1] = digits[(a << 4 | b >>> 4) & 63];
            out[j + 2] = digits[(b << 2 | c >>> 6) & 63];
            out[j + 3] = digits[c & 63];
        }
    }

    @Case(compile = "$Alphabet#encode")
    static void tableInAField(@Table(64) byte[] digits, byte[] in, byte[] out) {
        new Alphabet(digits).encode(in, out);
    }

    @Case(compile = "#paint")
    static void changingStaticTable(@Table(16) byte[] palette, byte[] in, byte[] out) {
        System.arraycopy(palette, 0, PALETTE, 0, PALETTE.length);
        paint(in, out);
    }

    static void paint(byte[] in, byte[] out) {
        for (int i = 0; i < in.length; i++) out[i] = PALETTE[in[i] & 15];
    }

    /** Only the data keeps the index inside the table. */
    @Case(Expect.ANYTHING)
    static void unmaskedIndex(@Range(max = 9) byte[] in, @Table(10) byte[] digits, byte[] out) {
        for (int i = 0; i < in.length; i++) out[i] = digits[in[i]];
    }

    /** The table is no longer than the branch needs. */
    @Case
    static void guardedIndex(byte[] in, @Table(32) byte[] escapes, byte[] out) {
        for (int i = 0; i < in.length; i++) out[i] = in[i] >= 0 && in[i] < 32 ? escapes[in[i]] : in[i];
    }

    /** The rows that have any of their four low bits set must not be taken for sums. */
    @Case
    static void rowByOr(byte[] in, @Table(512) byte[] rows, @Range(max = 7) int row, byte[] out) {
        int start = out.length % 5 == 0 ? row << 4 | 2 : row << 4;
        for (int i = 0; i < in.length; i++) out[i] = rows[start | in[i] & 15];
    }

    @Case(Expect.ANYTHING)
    static void logAndExp(
            byte[] in,
            @Table(256) @Range(max = 255) int[] log,
            @Table(512) byte[] exp,
            @Range(max = 256) int logFactor,
            byte[] out) {
        for (int i = 0; i < in.length; i++) out[i] ^= in[i] == 0 ? 0 : exp[log[in[i] & 255] + logFactor];
    }

    /** Whether a table this large pays depends on the CPU. */
    @Case(Expect.ANYTHING)
    static void gamma(@Table(256) byte[] curve, byte[] pixels) {
        for (int i = 0; i < pixels.length; i++) pixels[i] = curve[pixels[i] & 255];
    }
}
