package dev.weft.intrinsics.crc;

import java.util.stream.Stream;

/**
 * The shape of a CRC's register.
 *
 * @param reflected whether it shifts right, and so keeps its highest power of x in bit 0
 */
record Register(int width, boolean reflected) {
    /** Every register that fits in so many bits and holds a byte, widest first. */
    static Stream<Register> allWithin(int bits) {
        return Stream.iterate(bits, width -> width >= Byte.SIZE, width -> width - 1)
                .flatMap(width -> Stream.of(new Register(width, true), new Register(width, false)));
    }

    long mask() {
        return -1L >>> (Long.SIZE - width);
    }

    /** How far left it sits in a wider register that computes the same, with the polynomial shifted alike. */
    int shiftIn(int wider) {
        return reflected ? 0 : wider - width;
    }

    /** The bit of the byte that is last to enter, and so leaves just the polynomial behind. */
    int lastBit() {
        return reflected ? Byte.SIZE - 1 : 0;
    }

    /** The bits that shift out first. */
    long leaving(long state, int bits) {
        return (reflected ? state : state >>> (width - bits)) & ((1L << bits) - 1);
    }

    /** What is left once they have. */
    long staying(long state, int bits) {
        return reflected ? (state & mask()) >>> bits : (state << bits) & mask();
    }
}
