package dev.weft.tests.loops;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.weft.tests.harness.Case;
import dev.weft.tests.harness.Case.Count;
import dev.weft.tests.harness.Case.Length;
import dev.weft.tests.harness.Case.Offset;
import dev.weft.tests.harness.Case.Range;
import dev.weft.tests.harness.Case.Table;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;

/** Scanners, escapers and decoders. Printable characters at random have a quote or a backslash once in 47. */
@SuppressWarnings("OperatorPrecedence") // Spelled as in real code.
final class Text {
    private static final String BASE_64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    private static final byte[] SEXTETS = new byte[128];
    private static final int[] CODES = new int[256];

    /** It ends in the middle of a row of 16. */
    private static final boolean[] IS_PLAIN = new boolean['~' + 1];

    static {
        Arrays.fill(SEXTETS, (byte) -1);
        BASE_64.chars().forEach(c -> SEXTETS[c] = (byte) BASE_64.indexOf(c));
        Arrays.setAll(CODES, c -> c < ' ' ? -1 : c == '"' ? 256 : c == '\\' ? 1 << 16 : c >> 7);
        Arrays.fill(IS_PLAIN, ' ', IS_PLAIN.length, true);
        IS_PLAIN['<'] = IS_PLAIN['&'] = false;
    }

    private Text() {}

    /** A table that flags one character in 64. */
    private static int[] escapes(int[] seeds) {
        return Arrays.stream(seeds)
                .map(seed -> (seed & 63) == 0 ? seed | 1 << 20 : 0)
                .toArray();
    }

    @Case(compile = "#escape", passes = "classes")
    static int escapeLatin1(@Range(max = 127) byte[] text, @Table(128) int[] seeds, @Length(per = 2) byte[] out) {
        return escape(new String(text, ISO_8859_1), escapes(seeds), out);
    }

    static int escape(String text, int[] escapes, byte[] out) {
        int n = 0;
        for (int i = 0; i < text.length(); i++) {
            int c = text.charAt(i);
            if (c > 127 || escapes[c] != 0) out[n++] = '\\';
            out[n++] = (byte) c;
        }
        return n;
    }

    @Case(compile = "#utf8")
    static int encodeUtf16(@Range(min = 1, max = 127) char[] text, @Length(per = 3, plus = 4) byte[] out) {
        return utf8(
                new String(text).replace('a', '\u20ac').replace("b", "\ud83d").replace('c', '\ude00'), out);
    }

    static int utf8(CharSequence text, byte[] out) {
        int n = 0;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c < 0x80) {
                out[n++] = (byte) c;
            } else if (c < 0x800) {
                out[n++] = (byte) (0xc0 | c >> 6);
                out[n++] = (byte) (0x80 | c & 63);
            } else if (Character.isHighSurrogate(c) && Character.isLowSurrogate(text.charAt(i + 1))) {
                int point = Character.toCodePoint(c, text.charAt(++i));
                for (int shift = 18; shift >= 0; shift -= 6) {
                    out[n++] = (byte) ((shift == 18 ? 0xf0 : 0x80) | point >> shift & 63);
                }
            } else {
                out[n++] = (byte) (0xe0 | c >> 12);
                out[n++] = (byte) (0x80 | c >> 6 & 63);
                out[n++] = (byte) (0x80 | c & 63);
            }
        }
        return n;
    }

    @Case(compile = "#firstMarkup", passes = "classes")
    static int scanABuilder(@Range(min = ' ', max = '~') char[] text) {
        StringBuilder builder = new StringBuilder().append(text);
        int hash = 0;
        for (int at = 0; at < text.length; at++) {
            at = firstMarkup(builder, at);
            hash = 31 * hash + at;
        }
        return hash;
    }

    static int firstMarkup(StringBuilder text, int from) {
        int i = from;
        while (i < text.length() && text.charAt(i) < IS_PLAIN.length && IS_PLAIN[text.charAt(i)]) i++;
        return i;
    }

    @Case(passes = "classes")
    static int widenUpToAQuote(@Range(min = ' ', max = '~') byte[] in, @Offset int from, char[] out, @Count int n) {
        int written = 0;
        for (int i = from; i < from + n; i++) {
            int c = in[i] & 255;
            if (CODES[c] != 0) break;
            out[written++] = (char) c;
        }
        return written;
    }

    @Case(passes = "classes")
    static int skipByAFlag(byte[] in, @Table(256) @Range(min = -1, max = 62) short[] classes) {
        int i = in.length - 1;
        while (i >= 0 && (classes[in[i] & 255] & 0x4100) == 0) i--;
        return i;
    }

    @Case(passes = "classes")
    static int skipWhileNotNegative(@Range(max = 127) byte[] in, @Table(128) @Range(min = -9, max = 600) int[] kinds) {
        int i = 0;
        while (i < in.length && kinds[in[i]] >= 0) i++;
        return i;
    }

    @Case
    static byte[] growTheOutput(@Range(min = ' ', max = '~') char[] text) {
        byte[] out = new byte[40];
        int n = 0;
        for (char c : text) {
            if (n == out.length) out = Arrays.copyOf(out, 2 * n);
            out[n++] = (byte) c;
        }
        return out;
    }

    @Case
    static String collectOnDemand(@Range(min = ' ', max = '~') char[] text) {
        StringBuilder escaped = null;
        int start = 0;
        for (int i = 0; i < text.length; i++) {
            if (text[i] == '&') {
                if (escaped == null) escaped = new StringBuilder();
                escaped.append(text, start, i - start).append("&amp;");
                start = i + 1;
            }
        }
        return escaped + " " + start;
    }

    /** The usual path changes the object too. */
    @Case(Case.Expect.DECLINED)
    static void alternateOutputs(@Range(min = ' ', max = '~') byte[] text, byte[] even, byte[] odd) {
        for (int i = 0; i < text.length; i++) {
            if (text[i] == '&') Arrays.fill(even, (byte) i);
            even[i] = text[i];
            byte[] next = odd;
            odd = even;
            even = next;
        }
    }

    /** However long the text, this reads only its end. */
    @Case(Case.Expect.DECLINED)
    static int lastFourLetters(@Range(min = ' ', max = '~') byte[] text) {
        int end = text.length;
        for (int found = 0; end > 0 && found != 4; end--) {
            if (text[end - 1] > '@') found++;
        }
        return end;
    }

    /** A step that is done twice would read what it has written. */
    @Case
    static int shiftInPlace(@Range(min = ' ', max = '~') byte[] text) {
        int flagged = 0;
        for (int i = 0; i < text.length; i++) {
            if (text[i] == '%') flagged += Integer.toString(i).length();
            text[i] = (byte) (text[i] + 1);
        }
        return flagged;
    }

    /** The same, if the harness passes one array twice. */
    @Case
    static int dropSpaces(@Range(min = ' ', max = '~') byte[] in, byte[] out) {
        int n = 0;
        for (byte b : in) {
            if (b != ' ') out[n++] = (byte) (b + 1);
        }
        return n;
    }

    @Case(compile = "#decode")
    static byte[] decodeLines(@Length(per = 4) @Range(max = 63) byte[] sextets) {
        byte[] text = new byte[sextets.length];
        for (int i = 0; i < text.length; i++) {
            text[i] = i % 1001 == 1000
                    ? (byte) '\n'
                    : sextets[i] >> 6 == 0 ? (byte) BASE_64.charAt(sextets[i]) : sextets[i];
        }
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        decode(text, out);
        return out.toByteArray();
    }

    static void decode(byte[] text, ByteArrayOutputStream out) {
        byte[] buffer = new byte[3 * 128];
        int filled = 0;
        for (int i = 0; i + 3 < text.length; ) {
            if (text[i] == '\n') {
                i++;
                continue;
            }
            int a = SEXTETS[text[i]], b = SEXTETS[text[i + 1]], c = SEXTETS[text[i + 2]], d = SEXTETS[text[i + 3]];
            if ((a | b | c | d) < 0) throw new IllegalArgumentException("no Base64 at " + i);
            buffer[filled++] = (byte) (a << 2 | b >> 4);
            buffer[filled++] = (byte) (b << 4 | c >> 2);
            buffer[filled++] = (byte) (c << 6 | d);
            i += 4;
            if (filled == buffer.length) {
                out.write(buffer, 0, filled);
                filled = 0;
            }
        }
        out.write(buffer, 0, filled);
    }
}
