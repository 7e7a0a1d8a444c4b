package dev.weft.tests.loops;

import dev.weft.tests.harness.Case;
import dev.weft.tests.harness.Case.Count;
import dev.weft.tests.harness.Case.Direct;
import dev.weft.tests.harness.Case.Expect;
import dev.weft.tests.harness.Case.Offset;
import dev.weft.tests.harness.Case.Table;
import java.nio.ByteBuffer;

/** Maps that are affine over GF(2), and CRCs. */
@SuppressWarnings({"OperatorPrecedence", "NarrowingCompoundAssignment"}) // Spelled as in real code.
final class BitMaps {
    private BitMaps() {}

    private static final int[] CRC32 = new int[256];

    static {
        for (int i = 0; i < 256; i++) {
            int crc = i;
            for (int bit = 0; bit < 8; bit++) crc = crc >>> 1 ^ (crc & 1) * 0xEDB88320;
            CRC32[i] = crc;
        }
    }

    @Case
    static void rotateXor(byte[] in, byte[] out) {
        for (int i = 0; i < in.length; i++) {
            int v = in[i] & 255;
            out[i] = (byte) ((v << 2 ^ v >> 6) ^ 0xAA);
        }
    }

    @Case
    static void reverseBits(byte[] in, byte[] out) {
        for (int i = 0; i < in.length; i++) {
            int v = in[i] & 255;
            v = (v & 0xF0) >> 4 | (v & 0x0F) << 4;
            v = (v & 0xCC) >> 2 | (v & 0x33) << 2;
            out[i] = (byte) ((v & 0xAA) >> 1 | (v & 0x55) << 1);
        }
    }

    @Case
    static void reverseByLibrary(byte[] data) {
        for (int i = 0; i < data.length; i++) data[i] = (byte) (Integer.reverse(data[i]) >>> 24);
    }

    @Case
    static void xorOfRotations(byte[] in, byte[] out) {
        for (int i = 0; i < in.length; i++) {
            int v = in[i] & 255, sum = v;
            for (int r = 1; r <= 4; r++) sum ^= v << r | v >> (8 - r);
            out[i] = (byte) (sum ^ 0x63);
        }
    }

    @Case
    static void raid6Syndrome(byte[] data, byte[] q) {
        for (int i = 0; i < data.length; i++) {
            int v = q[i] & 255;
            q[i] = (byte) (((v & 0x80) != 0 ? v << 1 ^ 0x1d : v << 1) ^ data[i]);
        }
    }

    @Case
    static void multiplyAddRow(@Table(value = 256, affine = true) byte[] row, byte[] in, byte[] parity) {
        for (int i = 0; i < in.length; i++) parity[i] ^= row[in[i] & 255];
    }

    @Case(sharesProfiles = true)
    static void multiplyAddBuffers(
            @Table(value = 256, affine = true) byte[] row,
            @Direct ByteBuffer in,
            @Direct ByteBuffer parity,
            @Count int n) {
        for (int i = 0; i < n; i++) parity.put(i, (byte) (parity.get(i) ^ row[in.get(i) & 255]));
    }

    /** The addition carries, so this is not affine. */
    @Case(Expect.ANYTHING)
    static void withACarry(byte[] in, byte[] out) {
        for (int i = 0; i < in.length; i++) {
            int v = in[i] & 255;
            out[i] = (byte) ((v << 2 ^ v >> 6) + (v >> 1) ^ v >> 3);
        }
    }

    @Case(passes = "crc")
    static int crc32(byte[] data) {
        int crc = -1;
        for (byte b : data) crc = CRC32[(crc ^ b) & 255] ^ crc >>> 8;
        return ~crc;
    }

    @Case
    static int crc16ByBits(byte[] data, @Offset int at, @Count int n, char start) {
        int crc = start;
        for (int i = at; i < at + n; i++) {
            crc ^= (data[i] & 255) << 8;
            for (int bit = 0; bit < 8; bit++) crc = ((crc & 0x8000) != 0 ? crc << 1 ^ 0x1021 : crc << 1) & 0xFFFF;
        }
        return crc;
    }

    /** Shaped like a CRC, but the table is not one's. */
    @Case(Expect.ANYTHING)
    static int notACrc(byte[] data, @Table(value = 256, affine = true) int[] table) {
        int crc = -1;
        for (byte b : data) crc = table[(crc ^ b) & 255] ^ crc >>> 8;
        return crc;
    }
}
