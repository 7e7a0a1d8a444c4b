package dev.weft.tests.aes;

/** Words to and from bytes, one byte at a time. */
@SuppressWarnings("OperatorPrecedence") // Spelled as real engines are.
final class Words {
    private Words() {}

    static int big(byte[] bytes, int at) {
        return bytes[at] << 24 | (bytes[at + 1] & 255) << 16 | (bytes[at + 2] & 255) << 8 | bytes[at + 3] & 255;
    }

    static void putBig(byte[] bytes, int at, int word) {
        bytes[at] = (byte) (word >>> 24);
        bytes[at + 1] = (byte) (word >>> 16);
        bytes[at + 2] = (byte) (word >>> 8);
        bytes[at + 3] = (byte) word;
    }

    static int little(byte[] bytes, int at) {
        return (bytes[at] & 255) + ((bytes[at + 1] & 255) << 8) + ((bytes[at + 2] & 255) << 16) + (bytes[at + 3] << 24);
    }

    static void putLittle(byte[] bytes, int at, int word) {
        for (int i = 0; i < 4; i++) {
            bytes[at + i] = (byte) (word >> 8 * i);
        }
    }
}
