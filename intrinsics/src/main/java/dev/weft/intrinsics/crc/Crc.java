package dev.weft.intrinsics.crc;

/**
 * The bitwise algorithm, which defines what a CRC is.
 *
 * @param polynomial without its leading term, as it is XORed into the register
 */
record Crc(Register register, long polynomial) {
    long update(long state, int data) {
        long bits = state ^ ((long) data << (register.reflected() ? 0 : register.width() - Byte.SIZE));
        for (int i = 0; i < Byte.SIZE; i++) {
            bits = register.staying(bits, 1) ^ (-register.leaving(bits, 1) & polynomial);
        }
        return bits;
    }

    long afterZeros(long state, int bytes) {
        long bits = state;
        for (int i = 0; i < bytes; i++) {
            bits = update(bits, 0);
        }
        return bits;
    }
}
