package dev.weft.intrinsics.crc;

/**
 * The constants that folding needs, for a polynomial P of degree 64. They are in the bit order of the CRC's register.
 *
 * <p>The carry-less product of two reflected words comes out one bit short of a reflected 128-bit word, which amounts to
 * a further factor of x. So each reflected constant has one factor of x less.
 */
record Modulus(Crc crc) {
    static Modulus of(Crc anyWidth) {
        return new Modulus(anyWidth.widenedTo(Long.SIZE));
    }

    /** The factor that multiplies a word by {@code x^bits}, modulo P. */
    long shiftBy(int bits) {
        long remainder = 1;
        for (int i = crc.reflected() ? 1 : 0; i < bits; i++) {
            remainder = timesX(remainder);
        }
        return crc.reflected() ? Long.reverse(remainder) : remainder;
    }

    /** The factor for {@code x^128 / P}. See {@link #factorFor}. */
    long reciprocal() {
        long remainder = lowTerms();
        long quotient = 0;
        for (int i = 0; i < Long.SIZE; i++) {
            quotient = (quotient << 1) | (remainder >>> (Long.SIZE - 1));
            remainder = timesX(remainder);
        }
        return factorFor(quotient);
    }

    /** The factor for P. See {@link #factorFor}. */
    long polynomial() {
        return factorFor(lowTerms());
    }

    boolean hasConstantTerm() {
        return (lowTerms() & 1) != 0;
    }

    /** Of the 65 terms of {@code x^64 + low}, a forward factor lacks the highest, and a reflected one the lowest. */
    private long factorFor(long low) {
        return crc.reflected() ? (Long.reverse(low) << 1) | 1 : low;
    }

    private long timesX(long remainder) {
        return (remainder << 1) ^ (remainder < 0 ? lowTerms() : 0);
    }

    private long lowTerms() {
        return crc.reflected() ? Long.reverse(crc.polynomial()) : crc.polynomial();
    }
}
