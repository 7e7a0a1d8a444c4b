package dev.weft.lowering.ir;

/** The meaning of {@link Op#GHASH}, as NIST SP 800-38D defines the product: a bit at a time. */
final class Ghash {
    private static final long POLYNOMIAL = 0xe1L << 56;
    private static final int FIRST_BYTE = 4;

    private Ghash() {}

    static long evaluate(long[] args, int half) {
        long[] factor = {args[0], args[1]};
        for (int i = 0; i < 2 * Long.BYTES; i++) {
            factor[i / Long.BYTES] ^= (args[FIRST_BYTE + i] & 255) << (Byte.SIZE * (Long.BYTES - 1 - i % Long.BYTES));
        }
        long first = args[2];
        long last = args[3];
        long product = 0;
        for (int power = 0; power < 2 * Long.SIZE; power++) {
            if (factor[power / Long.SIZE] << (power % Long.SIZE) < 0) {
                product ^= half == 0 ? first : last;
            }
            long reduction = -(last & 1) & POLYNOMIAL;
            last = last >>> 1 | first << (Long.SIZE - 1);
            first = first >>> 1 ^ reduction;
        }
        return product;
    }
}
