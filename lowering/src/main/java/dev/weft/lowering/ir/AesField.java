package dev.weft.lowering.ir;

/** GF(2^8) as FIPS 197 defines it, which is the field of the CPUs' instructions. An element is from 0 to 255. */
public final class AesField {
    /** x^8 + x^4 + x^3 + x + 1. */
    public static final int POLYNOMIAL = 0x11b;

    private static final int[] RECIPROCALS = new int[256];

    static {
        // 3 generates the field, and 0xf6 is its reciprocal.
        for (int x = 1, reciprocal = 1; RECIPROCALS[x] == 0; x = multiply(x, 3)) {
            RECIPROCALS[x] = reciprocal;
            reciprocal = multiply(reciprocal, 0xf6);
        }
    }

    private AesField() {}

    public static int multiply(int a, int b) {
        int product = 0;
        for (int multiple = a, rest = b; rest != 0; rest >>= 1) {
            product ^= (rest & 1) * multiple;
            multiple = (multiple << 1) ^ ((multiple >> 7) * POLYNOMIAL);
        }
        return product;
    }

    /** Zero for zero. */
    public static int reciprocal(int x) {
        return RECIPROCALS[x];
    }

    public static int sBox(int x) {
        int y = reciprocal(x);
        int spread = y ^ (y << 1) ^ (y << 2) ^ (y << 3) ^ (y << 4);
        return (spread ^ (spread >> Byte.SIZE) ^ 0x63) & 0xff;
    }
}
