package dev.weft.targets.arm.isa;

/**
 * The four bits that give a VPT block its shape. The lowest set bit ends the block, and each 1 above it means that the
 * next instruction flips from Then to Else or back. A shape is written in letters, such as {@code "tte"}.
 */
public final class VptMask {
    public static final int MAX_LENGTH = 4;

    private VptMask() {}

    public static int of(String letters) {
        if (!letters.matches("t[te]{0,3}")) {
            throw new IllegalArgumentException("no VPT block has the shape " + letters);
        }
        int mask = 1 << (MAX_LENGTH - letters.length());
        for (int i = 1; i < letters.length(); i++) {
            mask |= (letters.charAt(i) == letters.charAt(i - 1) ? 0 : 1) << (MAX_LENGTH - i);
        }
        return mask;
    }

    static String letters(int mask) {
        StringBuilder letters = new StringBuilder("t");
        boolean then = true;
        for (int bit = MAX_LENGTH - 1; bit > Integer.numberOfTrailingZeros(mask); bit--) {
            then ^= (mask >> bit & 1) != 0;
            letters.append(then ? 't' : 'e');
        }
        return letters.toString();
    }
}
