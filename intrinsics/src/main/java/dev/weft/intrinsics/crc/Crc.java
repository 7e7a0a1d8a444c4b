package dev.weft.intrinsics.crc;

/**
 * A CRC's register: all that decides how it changes with a byte.
 *
 * @param polynomial without its leading term, as the bitwise algorithm XORs it in
 * @param reflected whether the register shifts right, and so keeps its highest power of x in bit 0
 */
record Crc(int width, long polynomial, boolean reflected) {
    long mask() {
        return -1L >>> (Long.SIZE - width);
    }

    long update(long state, int data) {
        long register = state ^ ((long) data << (reflected ? 0 : width - Byte.SIZE));
        for (int bit = 0; bit < Byte.SIZE; bit++) {
            long leaving = (reflected ? register : register >>> (width - 1)) & 1;
            register = (reflected ? register >>> 1 : (register << 1) & mask()) ^ (-leaving & polynomial);
        }
        return register;
    }

    long afterZeros(long state, int bytes) {
        long register = state;
        for (int i = 0; i < bytes; i++) {
            register = update(register, 0);
        }
        return register;
    }

    /** How far left the register sits in a wider one that computes the same. */
    int shiftIn(int wider) {
        return reflected ? 0 : wider - width;
    }

    /** The same CRC in a wider register, whose polynomial is this one times a power of x. */
    Crc widenedTo(int wider) {
        return new Crc(wider, polynomial << shiftIn(wider), reflected);
    }
}
