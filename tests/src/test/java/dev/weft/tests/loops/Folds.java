package dev.weft.tests.loops;

import dev.weft.tests.harness.Case;
import dev.weft.tests.harness.Case.Expect;
import dev.weft.tests.harness.Case.Length;
import dev.weft.tests.harness.Case.Range;

/** CRCs in loops that do something else as well. */
final class Folds {
    private static final int[] ZIP = new int[256];

    static {
        for (int i = 0; i < ZIP.length; i++) ZIP[i] = zip(0, i);
    }

    private Folds() {}

    private static int zip(int before, int data) {
        int crc = before ^ (data & 255);
        for (int bit = 0; bit < 8; bit++) crc = crc >>> 1 ^ (-(crc & 1) & 0xEDB88320);
        return crc;
    }

    @Case(passes = "fold")
    static long copySumAndCrc(byte[] in, byte[] out, int crc) {
        int sum = 0;
        for (int i = 0; i < in.length; i++) {
            out[i] = in[i];
            sum += in[i] & 255;
            crc = ZIP[(crc ^ in[i]) & 255] ^ crc >>> 8;
        }
        return (long) sum << 32 ^ crc;
    }

    @Case(passes = {"scans", "fold"})
    static int crcOfWhatIsDecoded(byte[] deltas, byte[] key, byte[] out, byte last, int crc) {
        for (int i = 0; i < deltas.length; i++) {
            out[i] = (byte) ((last += deltas[i]) ^ key[i]);
            crc = ZIP[(crc ^ out[i]) & 255] ^ crc >>> 8;
        }
        return crc + last;
    }

    @Case(passes = "fold")
    static long threeBytesAndTwoCrcs(@Length(per = 4) byte[] rgba, int colour, int alpha) {
        for (int i = 0; i + 3 < rgba.length; i += 4) {
            colour = ZIP[(colour ^ rgba[i + 2]) & 255] ^ colour >>> 8;
            colour = ZIP[(colour ^ rgba[i + 1]) & 255] ^ colour >>> 8;
            colour = ZIP[(colour ^ rgba[i]) & 255] ^ colour >>> 8;
            alpha = ZIP[(alpha ^ rgba[i + 3]) & 255] ^ alpha >>> 8;
        }
        return (long) colour << 32 ^ alpha;
    }

    /** The upper bits of the variable are debris, which the last iterations make in the original loop. */
    @Case(passes = "fold")
    static int unmaskedRegisterAndAStore(byte[] in, short[] out, int crc) {
        for (int i = 0; i < in.length; i++) {
            out[i] = in[i];
            crc ^= in[i] << 8;
            for (int bit = 0; bit < 8; bit++) crc = crc << 1 ^ ((crc & 0x8000) != 0 ? 0x1021 : 0);
        }
        return crc;
    }

    @Case(passes = "fold")
    static int untilAWideCharacter(@Range(max = 255) char[] text, byte[] out, int crc) {
        for (int i = 0; i < text.length; i++) {
            if (text[i] > 255) return ~crc;
            out[i] = (byte) text[i];
            crc = ZIP[(crc ^ text[i]) & 255] ^ crc >>> 8;
        }
        return crc;
    }

    @Case(Expect.DECLINED)
    static void everyValueIsStored(byte[] in, int[] out, int crc) {
        for (int i = 0; i < in.length; i++) out[i] = crc = ZIP[(crc ^ in[i]) & 255] ^ crc >>> 8;
    }
}
