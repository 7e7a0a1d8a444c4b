package dev.weft.tests.sha;

import static java.lang.Integer.rotateLeft;

/** SHA-1 in one loop, with its schedule in a ring of 16 words and its constants in an array. */
public final class Ring1 extends Compressor {
    private static final Flaw FLAW = nextFlaw;
    private static final int[] K = {0x5a827999, 0x6ed9eba1, FLAW == Flaw.CONSTANT ? 7 : 0x8f1bbcdc, 0xca62c1d6};
    private static final int IN_ROUND = FLAW == Flaw.ROUND_ROTATION ? 29 : 30;
    private static final int IN_SCHEDULE = FLAW == Flaw.SCHEDULE_ROTATION ? 0 : 1;
    private static final int LAST_MAJORITY = FLAW == Flaw.TRUTH_TABLE ? 60 : 59;

    public Ring1() {
        super(new int[] {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0xc3d2e1f0}, 16);
    }

    @Override
    public int[] constants() {
        return K;
    }

    @Override
    public void block(byte[] in, int at) {
        int[] w = schedule;
        int[] s = state;
        int a = s[0], b = s[1], c = s[2], d = s[3], e = s[4];
        for (int t = 0; t < 80; t++) {
            int word = t < 16
                    ? bigEndian(in, at + 4 * t)
                    : rotateLeft(w[t & 15] ^ w[(t + 2) & 15] ^ w[(t + 8) & 15] ^ w[(t + 13) & 15], IN_SCHEDULE);
            w[t & 15] = word;
            int mixed =
                    t < 20 ? (b & c) | (~b & d) : t >= 40 && t <= LAST_MAJORITY ? (b & c) ^ (d & (b ^ c)) : d ^ c ^ b;
            int next = K[t / 20] + word + e + mixed + ((a << 5) + (a >>> 27));
            e = d;
            d = c;
            c = rotateLeft(b, IN_ROUND);
            b = a;
            a = next;
        }
        s[0] += a;
        s[1] += b;
        s[2] += c;
        s[3] += d;
        s[4] += e;
    }
}
