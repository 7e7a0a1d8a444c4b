package dev.weft.benchmarks;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.SplittableRandom;
import org.openjdk.jmh.annotations.Benchmark;

/**
 * Escapers, encoders and decoders over {@code size} characters. In the prose one character in 64 takes the slow path,
 * and in the dense text every third.
 */
@SuppressWarnings("NullAway.Init") // JMH calls prepare().
public class Text extends Workloads {
    private static final String BASE_64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

    private final int[] escapes = new int[128];
    private final byte[] nibbles = new byte[128];
    private final byte[] sextets = new byte[128];

    private String prose;
    private String dense;
    private String accented;
    private byte[] lines;
    private byte[] hex;
    private byte[] base64;
    private byte[] out;

    @Override
    void prepare() {
        Arrays.setAll(escapes, c -> c == '\n' ? 'n' : c == '"' || c == '\\' ? c : 0);
        for (int c = 0; c < nibbles.length; c++) {
            nibbles[c] = (byte) Character.digit(c, 16);
            sextets[c] = (byte) BASE_64.indexOf(c);
        }
        prose = text('"', 64);
        dense = text('"', 3);
        accented = text('\u00e9', 64);
        lines = text('\r', 64).getBytes(ISO_8859_1);
        hex = HexFormat.of().formatHex(bytes(size / 2)).getBytes(ISO_8859_1);
        base64 = Base64.getEncoder().encode(bytes(size / 4 * 3));
        out = new byte[2 * size];
    }

    private String text(char odd, int oneIn) {
        SplittableRandom random = new SplittableRandom(1);
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < size; i++) {
            text.append(
                    random.nextInt(oneIn) == 0 ? odd : random.nextInt(6) == 0 ? ' ' : (char) random.nextInt('a', 'z'));
        }
        return text.toString();
    }

    @Benchmark
    public int escapeJson() {
        return escapeJson(prose, escapes, out);
    }

    @Benchmark
    public int escapeDenseJson() {
        return escapeJson(dense, escapes, out);
    }

    private static int escapeJson(String text, int[] escapes, byte[] out) {
        int n = 0;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c < 128 && escapes[c] != 0) {
                out[n++] = '\\';
                out[n++] = (byte) escapes[c];
            } else {
                out[n++] = (byte) c;
            }
        }
        return n;
    }

    @Benchmark
    public int utf8Length() {
        return utf8Length(accented);
    }

    private static int utf8Length(String text) {
        int length = 0;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            length += c < 0x80 ? 1 : c < 0x800 || Character.isSurrogate(c) ? 2 : 3;
        }
        return length;
    }

    @Benchmark
    public byte[] encodeUtf8() {
        return Arrays.copyOf(out, encodeUtf8(accented, out));
    }

    /** It takes a surrogate for a character of its own. */
    private static int encodeUtf8(String text, byte[] out) {
        int n = 0;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c < 0x80) {
                out[n++] = (byte) c;
            } else if (c < 0x800) {
                out[n++] = (byte) (0xc0 | (c >> 6));
                out[n++] = (byte) (0x80 | (c & 63));
            } else {
                out[n++] = (byte) (0xe0 | (c >> 12));
                out[n++] = (byte) (0x80 | ((c >> 6) & 63));
                out[n++] = (byte) (0x80 | (c & 63));
            }
        }
        return n;
    }

    @Benchmark
    public byte[] encodeUtf8ByJdk() {
        return accented.getBytes(UTF_8);
    }

    @Benchmark
    public byte[] decodeHex() {
        decodeHex(hex, nibbles, out);
        return out;
    }

    private static void decodeHex(byte[] text, byte[] nibbles, byte[] out) {
        for (int i = 0, n = 0; i + 1 < text.length; i += 2) {
            int high = nibbles[text[i]];
            int low = nibbles[text[i + 1]];
            if ((high | low) < 0) {
                throw new IllegalArgumentException("no digit at " + i);
            }
            out[n++] = (byte) ((high << 4) | low);
        }
    }

    @Benchmark
    public byte[] decodeBase64() {
        decodeBase64(base64, sextets, out);
        return out;
    }

    private static void decodeBase64(byte[] text, byte[] sextets, byte[] out) {
        for (int i = 0, n = 0; i + 3 < text.length; i += 4) {
            int a = sextets[text[i]];
            int b = sextets[text[i + 1]];
            int c = sextets[text[i + 2]];
            int d = sextets[text[i + 3]];
            if ((a | b | c | d) < 0) {
                throw new IllegalArgumentException("no Base64 at " + i);
            }
            out[n++] = (byte) ((a << 2) | (b >> 4));
            out[n++] = (byte) ((b << 4) | (c >> 2));
            out[n++] = (byte) ((c << 6) | d);
        }
    }

    @Benchmark
    public byte[] decodeBase64ByJdk() {
        int unused = Base64.getDecoder().decode(base64, out);
        return out;
    }

    @Benchmark
    public int dropReturns() {
        return dropReturns(lines, out);
    }

    @Benchmark
    public int dropSpaces() {
        return dropSpaces(lines, out);
    }

    private static int dropSpaces(byte[] text, byte[] out) {
        int n = 0;
        for (byte b : text) {
            if (b > ' ') {
                out[n++] = b;
            }
        }
        return n;
    }

    private static int dropReturns(byte[] text, byte[] out) {
        int n = 0;
        for (byte b : text) {
            if (b != '\r') {
                out[n++] = b;
            }
        }
        return n;
    }
}
