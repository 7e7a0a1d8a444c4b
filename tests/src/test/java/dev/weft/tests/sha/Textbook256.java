package dev.weft.tests.sha;

import static java.lang.Integer.rotateRight;

/** SHA-256 a round at a time, with the state in an array, nested rotations, and the whole schedule left in a field. */
public final class Textbook256 extends Compressor {
    private static final Flaw FLAW = nextFlaw;
    private static final int[] K = roots(StrictMath::cbrt, 64);
    private static final int IN_ROUND = FLAW == Flaw.ROUND_ROTATION ? 24 : 25;
    private static final int IN_SCHEDULE = FLAW == Flaw.SCHEDULE_ROTATION ? 20 : 19;
    private static final int ODD_BIT = FLAW == Flaw.TRUTH_TABLE ? 1 << 17 : 0;

    static {
        K[63] ^= FLAW == Flaw.CONSTANT ? 1 : 0;
    }

    public Textbook256() {
        super(roots(StrictMath::sqrt, 8), 64);
    }

    @Override
    public int[] constants() {
        return K;
    }

    @Override
    public void block(byte[] in, int at) {
        int[] w = schedule;
        int[] s = state;
        for (int t = 0; t < 16; t++) {
            w[t] = bigEndian(in, at + 4 * t);
        }
        for (int t = 16; t < 64; t++) {
            int x = w[t - 15];
            int y = w[t - 2];
            w[t] = w[t - 16]
                    + (rotateRight(x, 7) ^ rotateRight(x, 18) ^ x >>> 3)
                    + w[t - 7]
                    + (rotateRight(y, 17) ^ rotateRight(y, IN_SCHEDULE) ^ y >>> 10);
        }
        int a = s[0], b = s[1], c = s[2], d = s[3], e = s[4], f = s[5], g = s[6], h = s[7];
        for (int t = 0; t < 64; t++) {
            int first = w[t]
                    + ((e & f) ^ (~e & g))
                    + K[t]
                    + h
                    + (rotateRight(e, 6) ^ rotateRight(e, 11) ^ rotateRight(e, IN_ROUND));
            int second =
                    ((a & (b | c)) | (b & (c | ODD_BIT))) + rotateRight(rotateRight(rotateRight(a, 9) ^ a, 11) ^ a, 2);
            h = g;
            g = f;
            f = e;
            e = first + d;
            d = c;
            c = b;
            b = a;
            a = second + first;
        }
        s[0] += a;
        s[1] += b;
        s[2] += c;
        s[3] += d;
        s[4] += e;
        s[5] += f;
        s[6] += g;
        s[7] += h;
    }
}
