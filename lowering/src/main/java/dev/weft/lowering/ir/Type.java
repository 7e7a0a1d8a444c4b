package dev.weft.lowering.ir;

/** The type of a value. Integers have no sign of their own: operations do. */
public enum Type {
    /** A condition. In vector code it becomes a lane mask. */
    BOOL(0),
    I8(1),
    I16(2),
    I32(4),
    I64(8),
    /** A cipher block. It lives only in vector registers. */
    I128(16),
    F32(4),
    F64(8),
    /** An object or array. It is loop invariant, unless it is a row of a table that a proof has yet to remove. */
    REF(0);

    private final int bytes;

    Type(int bytes) {
        this.bytes = bytes;
    }

    public static Type integer(int bytes) {
        return switch (bytes) {
            case 1 -> I8;
            case 2 -> I16;
            case 4 -> I32;
            case 8 -> I64;
            case 16 -> I128;
            default -> throw new IllegalArgumentException("no integer type has " + bytes + " bytes");
        };
    }

    public int bytes() {
        return bytes;
    }

    public int bits() {
        return 8 * bytes;
    }

    public boolean isFloat() {
        return this == F32 || this == F64;
    }

    public boolean isInteger() {
        return bytes > 0 && !isFloat();
    }

    /** The canonical form of a constant: sign-extended from this type's width, or 0 or 1 for a condition. */
    public long wrap(long value) {
        if (this == BOOL) {
            return value & 1;
        }
        return bytes == 0 || bytes >= 8 ? value : value << (64 - bits()) >> (64 - bits());
    }

    /** The value zero-extended from this type's width. */
    public long unsigned(long value) {
        return bytes == 0 || bytes >= 8 ? value : value & ((1L << bits()) - 1);
    }

    public long minValue() {
        return -1L << (bits() - 1);
    }

    public long maxValue() {
        return ~minValue();
    }
}
