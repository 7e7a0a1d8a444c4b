package dev.weft.targets.aarch64.isa;

/** An operand shape: which fields an instruction has, and how its lanes line up. */
public enum Layout {
    /** Each half of the result comes from the same half of the operands. */
    LANES,
    LEFT_SHIFT,
    RIGHT_SHIFT,
    /** Encoded like {@link #LANES}, but bytes may cross the middle of the register. */
    ACROSS,
    /** Widens one half of each operand. */
    LONG,
    LONG_SHIFT,
    /** Widens one half of the second operand. */
    WIDE,
    /** Fills one half of the result. If that is the upper, the first operand gives the lower. */
    NARROW,
    NARROW_SHIFT,
    /** The immediate is a byte position. */
    EXTRACT,
    /** The immediate is a lane number. */
    ELEMENT,
    /** The immediate is 16 times the lane to write, plus the lane to read. */
    INSERT,
    /** The table's registers, which are consecutive, and then the indices. */
    TABLE,
    /** The immediate is the value of every lane: one byte, shifted by whole bytes. */
    IMMEDIATE,
    SINGLE,
    PAIR,
    /** Interleaved members in consecutive registers. */
    STRUCTURE,
    GUARDED;

    /** Whether the Q bit picks the half that has the narrow lanes, and not the size of the registers. */
    public boolean hasHalves() {
        return this == LONG || this == LONG_SHIFT || this == WIDE || narrows();
    }

    public boolean narrows() {
        return this == NARROW || this == NARROW_SHIFT;
    }

    public boolean keepsHalvesApart() {
        return this == LANES || this == LEFT_SHIFT || this == RIGHT_SHIFT;
    }
}
