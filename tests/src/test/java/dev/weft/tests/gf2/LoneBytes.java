package dev.weft.tests.gf2;

import dev.weft.tests.harness.Case;
import dev.weft.tests.harness.Case.Expect;

/** Horner's rule over a field. Each byte waits for the one before, so GFNI can save only latency. */
@SuppressWarnings("OperatorPrecedence") // Spelled as in real code.
final class LoneBytes {
    private LoneBytes() {}

    @Case(passes = "affine")
    static int longChain(byte[] data) {
        int sum = 0;
        for (byte b : data) sum = (ByteMaps.multiply(sum & 255, 0x57) ^ b) & 255;
        return sum;
    }

    @Case(Expect.DECLINED)
    static int shortChain(byte[] data) {
        int sum = 0;
        for (byte b : data) sum = (sum << 1 ^ -(sum >> 7 & 1) & 0x1d ^ b) & 255;
        return sum;
    }
}
