package dev.weft.tests.vm;

import static java.nio.charset.StandardCharsets.US_ASCII;

/** A nest of its own, with a table that no bytecode writes. */
final class HexDigits {
    private static final byte[] DIGITS = "0123456789abcdef".getBytes(US_ASCII);
    private static final byte[] SPARE = new byte[1];

    private HexDigits() {}

    static void encode(byte[] in, byte[] out) {
        for (int i = 0; i < out.length; i++) out[i] = DIGITS[in[i] & 15];
    }

    static final class Writer {
        private Writer() {}

        static void write() {
            SPARE[0] = 'w';
        }
    }
}
