package dev.weft.lowering.ir;

/**
 * What {@link Op#FLAGS} asks of each of its arguments: {@code ((entry & mask) op constant) == holds}.
 *
 * @param op EQ or LT
 * @param constant so small that an entry compares the same once it is saturated to a byte
 */
public record EntryTest(int mask, Op op, int constant, boolean holds) {
    public static final int LARGEST_CONSTANT = Byte.MAX_VALUE - 1;

    private static final int IS_LESS = 1 << 8;
    private static final int HOLDS = 1 << 9;

    public static EntryTest of(long immediate) {
        return new EntryTest(
                (int) (immediate >> Integer.SIZE),
                (immediate & IS_LESS) == 0 ? Op.EQ : Op.LT,
                (byte) immediate,
                (immediate & HOLDS) != 0);
    }

    public long immediate() {
        return (long) mask << Integer.SIZE | (holds ? HOLDS : 0) | (op == Op.LT ? IS_LESS : 0) | (constant & 255);
    }

    public EntryTest negated() {
        return new EntryTest(mask, op, constant, !holds);
    }

    public boolean passes(long entry) {
        return (op == Op.EQ ? (entry & mask) == constant : (entry & mask) < constant) == holds;
    }

    /** Bit {@code i} is set if entry {@code i} passes. */
    public long flags(long[] entries) {
        long flags = 0;
        for (int i = 0; i < entries.length; i++) {
            flags |= (passes(entries[i]) ? 1L : 0) << i;
        }
        return flags;
    }
}
