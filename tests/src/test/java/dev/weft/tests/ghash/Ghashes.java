package dev.weft.tests.ghash;

import dev.weft.tests.harness.Case;
import dev.weft.tests.harness.Case.Expect;
import dev.weft.tests.harness.Case.Length;
import dev.weft.tests.harness.Case.Table;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** GHASH as people write it, and near misses. A key or a hash in longs is big-endian. */
@SuppressWarnings("OperatorPrecedence") // Bit twiddling, as it is usually written.
public final class Ghashes {
    private static final long R = 0xe1L << 56;
    private static final VarHandle BIG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    /** What four bits that are shifted out of a product add to its top. Nothing proves it constant. */
    static final int[] OVERFLOW = new int[16];

    static {
        Arrays.setAll(OVERFLOW, i -> ((i & 1) * 0x1c20) ^ ((i & 2) * 0x1c20) ^ ((i & 4) * 0x1c20) ^ ((i & 8) * 0x1c20));
    }

    private Ghashes() {}

    /** In constant time, with masks. */
    @Case(passes = "ghash")
    static void byBits(@Length(per = 16) byte[] in, @Table(2) long[] y, long h0, long h1) {
        for (int at = 0; at + 16 <= in.length; at += 16) {
            long x0 = y[0] ^ (long) BIG.get(in, at), x1 = y[1] ^ (long) BIG.get(in, at + 8);
            long v0 = h0, v1 = h1, z0 = 0, z1 = 0;
            for (int i = 0; i < 128; i++) {
                long take = x0 >> 63, reduce = -(v1 & 1);
                z0 ^= v0 & take;
                z1 ^= v1 & take;
                v1 = v1 >>> 1 | v0 << 63;
                v0 = v0 >>> 1 ^ (reduce & R);
                x0 = x0 << 1 | x1 >>> 63;
                x1 <<= 1;
            }
            y[0] = z0;
            y[1] = z1;
        }
    }

    /** As the standard has it, with branches, on bytes. */
    @Case(passes = "ghash")
    static void byBranches(@Length(per = 16) byte[] in, @Table(16) byte[] y, long h0, long h1) {
        for (int at = 0; at + 16 <= in.length; at += 16) {
            long v0 = h0, v1 = h1, z0 = 0, z1 = 0;
            for (int i = 0; i < 16; i++) {
                int x = y[i] ^ in[at + i];
                for (int bit = 7; bit >= 0; bit--) {
                    if ((x & 1 << bit) != 0) {
                        z0 ^= v0;
                        z1 ^= v1;
                    }
                    boolean odd = (v1 & 1) != 0;
                    v1 = v1 >>> 1 | v0 << 63;
                    v0 >>>= 1;
                    if (odd) v0 ^= R;
                }
            }
            for (int i = 0; i < 8; i++) {
                y[i] = (byte) (z0 >>> 56 - 8 * i);
                y[8 + i] = (byte) (z1 >>> 56 - 8 * i);
            }
        }
    }

    /** Shoup's four bits at a time, with the hash in locals. */
    static void nibbles(byte[] in, long[] y, long[] upper, long[] lower) {
        long y0 = y[0], y1 = y[1];
        for (int at = 0; at + 16 <= in.length; at += 16) {
            long x0 = y0 ^ (long) BIG.get(in, at), x1 = y1 ^ (long) BIG.get(in, at + 8);
            y0 = y1 = 0;
            for (int i = 0; i < 32; i++) {
                int nibble = (int) x1 & 15, lost = (int) y1 & 15;
                y1 = (y1 >>> 4 | y0 << 60) ^ lower[nibble];
                y0 = y0 >>> 4 ^ (long) OVERFLOW[lost] << 48 ^ upper[nibble];
                x1 = x1 >>> 4 | x0 << 60;
                x0 >>>= 4;
            }
        }
        y[0] = y0;
        y[1] = y1;
    }

    @Case(passes = "ghash", compile = "#nibbles")
    static void byNibbles(@Length(per = 16) byte[] in, @Table(2) long[] y, long h0, long h1) {
        long[][] rows = multiples(h0, h1, 4, R);
        nibbles(in, y, column(rows, 0), column(rows, 1));
    }

    /** The same with a row for each multiple, and the hash in an array that could be one of those. */
    static void rows(byte[] in, long[] y, long[][] table) {
        for (int at = 0; at + 16 <= in.length; at += 16) {
            y[0] ^= (long) BIG.get(in, at);
            y[1] ^= (long) BIG.get(in, at + 8);
            long z0 = 0, z1 = 0;
            for (int i = 0; i < 32; i++) {
                long[] row = table[(int) (y[1 - i / 16] >>> 4 * (i % 16)) & 15];
                long lost = z1 << 60;
                z1 = (z1 >>> 4 | z0 << 60) ^ row[1];
                z0 = z0 >>> 4 ^ lost ^ lost >>> 1 ^ lost >>> 2 ^ lost >>> 7 ^ row[0];
            }
            y[0] = z0;
            y[1] = z1;
        }
    }

    @Case(passes = "ghash", compile = "#rows")
    static void byRows(@Length(per = 16) byte[] in, @Table(2) long[] y, long h0, long h1) {
        rows(in, y, multiples(h0, h1, 4, R));
    }

    @Case(Expect.DECLINED)
    static void anotherPolynomial(@Length(per = 16) byte[] in, @Table(2) long[] y, long h0, long h1) {
        for (int at = 0; at + 16 <= in.length; at += 16) {
            long x0 = y[0] ^ (long) BIG.get(in, at), x1 = y[1] ^ (long) BIG.get(in, at + 8);
            long v0 = h0, v1 = h1, z0 = 0, z1 = 0;
            for (int i = 0; i < 128; i++) {
                long take = x0 >> 63, reduce = -(v1 & 1);
                z0 ^= v0 & take;
                z1 ^= v1 & take;
                v1 = v1 >>> 1 | v0 << 63;
                v0 = v0 >>> 1 ^ (reduce & 0xd1L << 56);
                x0 = x0 << 1 | x1 >>> 63;
                x1 <<= 1;
            }
            y[0] = z0;
            y[1] = z1;
        }
    }

    /** With integer multiplications, little-endian and with a Montgomery reduction: GCM-SIV's POLYVAL. */
    @Case(passes = "ghash")
    static void polyval(@Length(per = 2) long[] in, @Table(2) long[] y, long h0, long h1) {
        for (int at = 0; at + 1 < in.length; at += 2) {
            long x0 = y[0] ^ in[at], x1 = y[1] ^ in[at + 1];
            long w0 = lowProduct(x0, h0), w3 = highProduct(x1, h1);
            long w1 = highProduct(x0, h0) ^ lowProduct(x0, h1) ^ lowProduct(x1, h0);
            long w2 = lowProduct(x1, h1) ^ highProduct(x0, h1) ^ highProduct(x1, h0);
            w1 ^= w0 << 63 ^ w0 << 62 ^ w0 << 57;
            w2 ^= w0 ^ w0 >>> 1 ^ w0 >>> 2 ^ w0 >>> 7;
            y[0] = w2 ^ w1 << 63 ^ w1 << 62 ^ w1 << 57;
            y[1] = w3 ^ w1 ^ w1 >>> 1 ^ w1 >>> 2 ^ w1 >>> 7;
        }
    }

    private static long lowProduct(long x, long y) {
        long holes = 0x1111_1111_1111_1111L, product = 0;
        for (int i = 0; i < 16; i++) {
            product ^= (x & holes << i / 4) * (y & holes << i % 4) & holes << (i / 4 + i % 4) % 4;
        }
        return product;
    }

    private static long highProduct(long x, long y) {
        return Long.reverse(lowProduct(Long.reverse(x), Long.reverse(y))) >>> 1;
    }

    /** The hash is stored after each block. */
    @Case(value = Expect.DECLINED, compile = "#eachHash")
    static void storedEachTime(@Length(per = 2) long[] blocks, long h0, long h1) {
        long[][] rows = multiples(h0, h1, 4, R);
        eachHash(blocks, rows);
    }

    private static void eachHash(long[] blocks, long[][] table) {
        long y0 = 0, y1 = 0;
        for (int at = 0; at + 1 < blocks.length; at += 2) {
            long x0 = y0 ^ blocks[at], x1 = y1 ^ blocks[at + 1];
            y0 = y1 = 0;
            for (int i = 0; i < 32; i++) {
                long[] row = table[(int) x1 & 15];
                long lost = y1 << 60;
                y1 = (y1 >>> 4 | y0 << 60) ^ row[1];
                y0 = y0 >>> 4 ^ lost ^ lost >>> 1 ^ lost >>> 2 ^ lost >>> 7 ^ row[0];
                x1 = x1 >>> 4 | x0 << 60;
                x0 >>>= 4;
            }
            blocks[at] = y0;
        }
    }

    /** A key times each polynomial of so many bits, of which the highest stands for 1. */
    static long[][] multiples(long h0, long h1, int bits, long polynomial) {
        long[][] rows = new long[1 << bits][2];
        for (int bit = rows.length / 2; bit > 0; bit /= 2) {
            for (int i = 0; i < rows.length; i++) {
                rows[i][0] ^= (i & bit) == 0 ? 0 : h0;
                rows[i][1] ^= (i & bit) == 0 ? 0 : h1;
            }
            long reduction = -(h1 & 1) & polynomial;
            h1 = h1 >>> 1 | h0 << 63;
            h0 = h0 >>> 1 ^ reduction;
        }
        return rows;
    }

    static long[] column(long[][] rows, int word) {
        return Arrays.stream(rows).mapToLong(row -> row[word]).toArray();
    }
}
