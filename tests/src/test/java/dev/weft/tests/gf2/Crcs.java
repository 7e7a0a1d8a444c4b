package dev.weft.tests.gf2;

import dev.weft.tests.harness.Case;
import dev.weft.tests.harness.Case.Count;
import dev.weft.tests.harness.Case.Direct;
import dev.weft.tests.harness.Case.Expect;
import dev.weft.tests.harness.Case.Length;
import dev.weft.tests.harness.Case.Offset;
import dev.weft.tests.harness.Case.Range;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** The ways that programs spell a CRC. Each takes and gives the bare register. */
@SuppressWarnings({"OperatorPrecedence", "NarrowingCompoundAssignment"}) // Spelled as in real code.
final class Crcs {
    private Crcs() {}

    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private static final int[] ZIP = reflected(0xEDB88320, 1);
    private static final int[] CASTAGNOLI_BY_8 = reflected(0x82F63B78, 8);
    private static final int[] BY_NIBBLE = new int[16];
    private static final int[] BZIP2 = new int[256];
    private static final short[] XMODEM = new short[256];
    private static final long[] ECMA = new long[256];
    private static final long[][] XZ = new long[4][256];

    /** Any code may change this, so Weft must check it on every call. */
    static final int[] OPEN = reflected(0xEDB88320, 1);

    static {
        for (int i = 0; i < 256; i++) {
            int bzip2 = i << 24;
            int xmodem = i << 8;
            long ecma = (long) i << 56;
            for (int bit = 0; bit < 8; bit++) {
                bzip2 = bzip2 << 1 ^ (bzip2 < 0 ? 0x04C11DB7 : 0);
                xmodem = xmodem << 1 ^ ((xmodem & 0x8000) != 0 ? 0x1021 : 0);
                ecma = ecma << 1 ^ (ecma < 0 ? 0x42F0E1EBA9EA3693L : 0);
            }
            BZIP2[i] = bzip2;
            XMODEM[i] = (short) xmodem;
            ECMA[i] = ecma;
            long xz = i;
            for (long[] slice : XZ) {
                for (int bit = 0; bit < 8; bit++) xz = xz >>> 1 ^ -(xz & 1) & 0xC96C5795D7870F42L;
                slice[i] = xz;
            }
        }
        for (int i = 0; i < 16; i++) BY_NIBBLE[i] = ZIP[i << 4];
    }

    private static int[] reflected(int polynomial, int slices) {
        int[] table = new int[256 * slices];
        for (int i = 0; i < table.length; i++) {
            int crc = i < 256 ? i : table[i - 256];
            for (int bit = 0; bit < 8; bit++) crc = crc >>> 1 ^ (crc & 1) * polynomial;
            table[i] = crc;
        }
        return table;
    }

    @Case(passes = "crc")
    static int zip(byte[] data, @Offset int at, @Count int n, int crc) {
        for (int i = at; i < at + n; i++) crc = ZIP[(crc ^ data[i]) & 255] ^ crc >>> 8;
        return crc;
    }

    @Case(passes = "crc")
    static int zipByOpenTable(byte[] data, @Offset int at, @Count int n, int crc) {
        while (n-- > 0) crc = crc >>> 8 ^ OPEN[crc & 255 ^ data[at++] & 255];
        return crc;
    }

    @Case(passes = "crc")
    static int zipByNibbles(byte[] data, int crc) {
        for (byte b : data) {
            crc = BY_NIBBLE[(crc ^ b) & 15] ^ crc >>> 4;
            crc = BY_NIBBLE[(crc ^ b >> 4) & 15] ^ crc >>> 4;
        }
        return crc;
    }

    @Case(passes = "crc")
    static int zipInvertedAtEachByte(byte[] data, int value) {
        for (byte b : data) value = ~(ZIP[(~value ^ b) & 255] ^ ~value >>> 8);
        return value;
    }

    @Case(passes = "crc", sharesProfiles = true)
    static int zipOfBuffer(@Direct ByteBuffer data, @Count int n, int crc) {
        for (int i = 0; i < n; i++) crc = ZIP[(crc ^ data.get(i)) & 255] ^ crc >>> 8;
        return crc;
    }

    @Case(passes = "crc")
    static int zipBackwards(byte[] data, int crc) {
        for (int i = data.length - 1; i >= 0; i--) crc = ZIP[(crc ^ data[i]) & 255] ^ crc >>> 8;
        return crc;
    }

    @Case(passes = "crc")
    static int zipOfOneChannel(@Length(per = 3) byte[] rgb, @Count int n, int crc) {
        for (int i = 0; i < n; i++) crc = ZIP[(crc ^ rgb[3 * i + 1]) & 255] ^ crc >>> 8;
        return crc;
    }

    @Case(passes = "crc")
    static int castagnoliBy8(byte[] data, @Offset int at, @Count int n, int crc) {
        int[] t = CASTAGNOLI_BY_8;
        for (; n >= 8; n -= 8, at += 8) {
            long word = (long) LONGS.get(data, at);
            int low = (int) word ^ crc;
            int high = (int) (word >>> 32);
            crc = t[0x700 + (low & 255)]
                    ^ t[0x600 + (low >>> 8 & 255)]
                    ^ t[0x500 + (low >>> 16 & 255)]
                    ^ t[0x400 + (low >>> 24)]
                    ^ t[0x300 + (high & 255)]
                    ^ t[0x200 + (high >>> 8 & 255)]
                    ^ t[0x100 + (high >>> 16 & 255)]
                    ^ t[high >>> 24];
        }
        for (; n > 0; n--) crc = t[(crc ^ data[at++]) & 255] ^ crc >>> 8;
        return crc;
    }

    @Case(passes = "crc")
    static int bzip2(byte[] data, @Offset int at, @Count int n, int crc) {
        for (int i = at; i < at + n; i++) crc = crc << 8 ^ BZIP2[(crc >> 24 ^ data[i]) & 255];
        return crc;
    }

    @Case(passes = "crc")
    static int bzip2OfWords(int[] words, int crc) {
        for (int word : words) {
            crc ^= word;
            for (int i = 0; i < 4; i++) crc = crc << 8 ^ BZIP2[crc >>> 24];
        }
        return crc;
    }

    @Case(passes = "crc")
    static long ecma(byte[] data, @Offset int at, @Count int n, long crc) {
        for (int i = at; i < at + n; i++) crc = ECMA[((int) (crc >>> 56) ^ data[i]) & 255] ^ crc << 8;
        return crc;
    }

    @Case(passes = "crc")
    static int modbusByBits(byte[] data, @Offset int at, @Count int n, int crc) {
        for (int i = at; i < at + n; i++) {
            crc ^= data[i] & 255;
            for (int bit = 0; bit < 8; bit++) {
                if ((crc & 1) != 0) crc = crc >>> 1 ^ 0xA001;
                else crc >>>= 1;
            }
        }
        return crc;
    }

    /** The signed shift is right only because the upper bits stay clear. */
    @Case(passes = "crc")
    static int zipInALong(byte[] data, int start) {
        long crc = start & 0xFFFFFFFFL;
        for (byte b : data) crc = crc >> 8 ^ ZIP[(int) (crc ^ b) & 255] & 0xFFFFFFFFL;
        return (int) crc;
    }

    @Case(passes = "crc")
    static int xmodemWithUnmaskedIndex(byte[] data, @Range(max = 0xFFFF) int crc) {
        for (byte b : data) crc = (crc << 8 ^ XMODEM[crc >> 8 ^ b & 255]) & 0xFFFF;
        return crc;
    }

    /** The caller masks the result, so the bits above the register fill with debris. */
    @Case(passes = "crc")
    static int ccittUnmasked(byte[] data, @Offset int at, @Count int n, int crc) {
        for (int i = at; i < at + n; i++) {
            for (int k = 0; k < 8; k++) {
                boolean bit = (data[i] >> (7 - k) & 1) == 1;
                boolean top = (crc >> 15 & 1) == 1;
                crc <<= 1;
                if (top ^ bit) crc ^= 0x1021;
            }
        }
        return crc;
    }

    @Case(passes = "crc")
    static int ccittByShifts(byte[] data, char start) {
        int crc = start;
        for (byte b : data) {
            crc = (crc >>> 8 | crc << 8) & 0xFFFF;
            crc ^= b & 255;
            crc ^= (crc & 255) >> 4;
            crc ^= crc << 12 & 0xFFFF;
            crc ^= (crc & 255) << 5 & 0xFFFF;
            crc &= 0xFFFF;
        }
        return crc;
    }

    @Case(passes = "crc")
    static int openPgp(byte[] data, @Offset int at, @Count int n, int crc) {
        for (int i = at; i < at + n; i++) {
            crc ^= (data[i] & 255) << 16;
            for (int bit = 0; bit < 8; bit++) {
                crc <<= 1;
                if ((crc & 0x1000000) != 0) crc ^= 0x1864CFB;
            }
        }
        return crc;
    }

    @Case(passes = "crc")
    static int smbus(byte[] data, @Offset int at, @Count int n, int start) {
        byte crc = (byte) start;
        for (int i = at; i < at + n; i++) {
            crc ^= data[i];
            for (int bit = 0; bit < 8; bit++) crc = (byte) (crc < 0 ? crc << 1 ^ 7 : crc << 1);
        }
        return crc;
    }

    @Case(passes = "crc", compile = "$InFields#xz")
    static long xz(byte[] data, @Offset int at, @Count int n, long crc) {
        InFields state = new InFields();
        state.wide = crc;
        state.xz(data, at, at + n);
        return state.wide;
    }

    @Case(passes = "crc", compile = "$InFields#xmodem")
    static int xmodem(byte[] data, @Offset int at, @Count int n, int crc) {
        InFields state = new InFields();
        state.narrow = (short) crc;
        state.xmodem(data, at, at + n);
        return state.narrow;
    }

    static int byTable(int[] table, byte[] data, int at, int n, int crc) {
        for (int i = at; i < at + n; i++) crc = table[(crc ^ data[i]) & 255] ^ crc >>> 8;
        return crc;
    }

    static long byLongTable(long[] table, byte[] data, int at, int n, long crc) {
        for (int i = at; i < at + n; i++) crc = table[(int) (crc ^ data[i]) & 255] ^ crc >>> 8;
        return crc;
    }

    static long byForwardTable(long[] table, byte[] data, int at, int n, long crc) {
        for (int i = at; i < at + n; i++) crc = table[((int) (crc >>> 56) ^ data[i]) & 255] ^ crc << 8;
        return crc;
    }

    static int byShortTable(short[] table, byte[] data, int at, int n, int crc) {
        for (int i = at; i < at + n; i++) crc = crc << 8 ^ table[(crc >> 8 ^ data[i]) & 255];
        return crc;
    }

    @Case(passes = "crc", compile = "#byTable")
    static int anyPolynomial(byte[] data, @Offset int at, @Count int n, int crc, int polynomial) {
        return byTable(reflected(polynomial, 1), data, at, n, crc);
    }

    @Case(passes = "crc", compile = "#byLongTable")
    static long xzByParameter(byte[] data, @Offset int at, @Count int n, long crc) {
        return byLongTable(XZ[0].clone(), data, at, n, crc);
    }

    @Case(passes = "crc", compile = "#byForwardTable")
    static long ecmaByParameter(byte[] data, @Offset int at, @Count int n, long crc) {
        return byForwardTable(ECMA.clone(), data, at, n, crc);
    }

    @Case(passes = "crc", compile = "#byShortTable")
    static int xmodemByParameter(byte[] data, @Offset int at, @Count int n, int crc) {
        return byShortTable(XMODEM.clone(), data, at, n, crc);
    }

    /** The table is a CRC's, but the register moves by the wrong amount. */
    @Case(Expect.DECLINED)
    static int wrongShift(byte[] data, int crc) {
        for (byte b : data) crc = ZIP[(crc ^ b) & 255] ^ crc >> 8;
        return crc;
    }

    /** A kernel would stop in its first step on every call. */
    @Case(Expect.DECLINED)
    static int untilAligned(byte[] data, int crc) {
        for (int i = 1; i < data.length && (i & 127) != 0; i++) crc = ZIP[(crc ^ data[i]) & 255] ^ crc >>> 8;
        return crc;
    }

    /** Every value of the register matters here, not just the last. */
    @Case(Expect.ANYTHING)
    static int untilZero(byte[] data, int crc) {
        for (int i = 0; i < data.length && (crc & 255) != 0; i++) crc = ZIP[(crc ^ data[i]) & 255] ^ crc >>> 8;
        return crc;
    }

    static final class InFields {
        long wide;
        short narrow;

        void xz(byte[] data, int at, int end) {
            for (; at < end - 3; at += 4) {
                int low = (int) wide;
                wide = XZ[3][(low ^ data[at]) & 255]
                        ^ XZ[2][(low >>> 8 ^ data[at + 1]) & 255]
                        ^ wide >>> 32
                        ^ XZ[1][(low >>> 16 ^ data[at + 2]) & 255]
                        ^ XZ[0][(low >>> 24 ^ data[at + 3]) & 255];
            }
            while (at < end) wide = XZ[0][((int) wide ^ data[at++]) & 255] ^ wide >>> 8;
        }

        void xmodem(byte[] data, int at, int end) {
            for (int i = at; i < end; i++) narrow = (short) (narrow << 8 ^ XMODEM[(narrow >> 8 ^ data[i]) & 255]);
        }
    }
}
