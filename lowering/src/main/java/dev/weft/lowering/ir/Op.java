package dev.weft.lowering.ir;

/**
 * What a node computes. Unless said otherwise, the arguments have the node's own type, integers wrap, and floating
 * point follows Java. {@link Arithmetic} is the executable definition.
 */
public enum Op {
    // Leaves.
    /** The immediate, as {@link Type#wrap} gives it: raw bits for floating point, 0 for the null reference. */
    CONST,
    /** Any bits will do. */
    UNDEFINED,
    /**
     * A loop-invariant value that only the front end can compute: a value from before the loop, or a field, a type
     * test or a row of a jagged array, of the arguments. The immediate is the front end's handle for it.
     */
    HOST,
    /** How many iterations precede this one, as an I32. */
    ITERATION,
    /** The value at the start of this iteration of {@code Loop.carried().get(immediate)}. */
    CARRIED,

    // Inner loops. See InnerLoop for their immediates.

    /** {@code (count)}: how many rounds of an inner loop precede this one. In a body it is a leaf. */
    ROUND,
    /** A leaf: a variable of an inner loop, at the start of a round. */
    PARTIAL,
    /**
     * {@code (initial, next, round)}: what the PARTIAL with the same immediate holds after the last round. The next
     * value needs no other variable of that loop. In a body there is no third argument.
     */
    FINAL,

    // Memory.
    /** The length of an array. */
    LENGTH,
    /** {@code (memory, position)}: a little-endian read. See {@link Graph#load}. */
    LOAD,
    /** Like {@link #LOAD} at an invariant position, but read by the vector unit: a table entry or a round key. */
    ENTRY,
    /** A read from a stream at a constant byte offset. It replaces both of the above once accesses are grouped. */
    MEMBER,

    // Java's arithmetic. On floating point, the immediate of ADD, SUB and MUL is a Rounding.
    ADD,
    SUB,
    MUL,
    /** On integers, a guard or a constant shows that the divisor is not zero. So too for the next two. */
    DIV,
    REM,
    UDIV,
    NEG,
    ABS,
    MIN,
    MAX,
    UMIN,
    UMAX,
    /** This and the next three apply to conditions too. */
    AND,
    OR,
    XOR,
    NOT,
    /** The count has the value's type and is less than its width: the front end adds Java's masking. */
    SHL,
    SHR,
    USHR,
    BIT_COUNT,
    LEADING_ZEROS,
    REVERSE_BITS,
    SQRT,
    FLOOR,
    CEIL,
    RINT,
    /** {@code a * b + c}, rounded once. */
    FMA,

    // Conditions. Floating-point comparisons are false when an operand is NaN.
    EQ,
    LT,
    ULT,
    /** For floating point only; integers use {@code NOT(LT)}. */
    LE,
    /** {@code (condition, ifTrue, ifFalse)}. */
    SELECT,

    // Changes of type.
    TRUNC,
    ZEXT,
    SEXT,
    /** A Java cast to, from or between floating-point types. The integer side is I32 or I64. */
    CONVERT,
    /** The same bits as another type of the same size. */
    REINTERPRET,
    /** Byte number {@code immediate} of the argument, counted from the least significant. */
    BYTE,
    /** The value whose bytes are the I8 arguments, least significant first. */
    CONCAT,

    // Idioms, which a pass introduces only where the target supports them.
    MUL_HIGH,
    UMUL_HIGH,
    /** By a constant. */
    ROTATE_LEFT,
    SAT_ADD,
    SAT_SUB,
    USAT_ADD,
    USAT_SUB,
    /** {@code (a + b + 1) / 2} on unsigned values, without overflow. */
    AVERAGE,
    /** {@code |a - b|} on unsigned values. */
    ABS_DIFF,
    /** A signed argument of twice the width, clamped to this type's signed range. */
    SAT_NARROW,
    /** A signed argument of twice the width, clamped to this type's unsigned range. */
    USAT_NARROW,
    /**
     * {@code low(a) * low(b) + high(a) * high(b)}. On I32 the halves are signed. On I16 those of {@code a} are unsigned,
     * those of {@code b} signed, and the sum saturates.
     */
    PAIR_MADD,
    /** {@code (index, entry0, entry1, ...)}, all I8. An unsigned index past the last entry gives any value. */
    LOOKUP,
    /** An entry of a LOOKUP whose bit {@code i} says whether argument {@code i} passes the immediate {@link EntryTest}. */
    FLAGS,

    /**
     * {@code (term, start0, start1, ...)}: a running value, which is the term combined with what this node was as many
     * iterations ago as there are starts. The starts are invariants, which stand for the iterations before the first,
     * oldest first. See {@link Graph#scan}.
     */
    SCAN,

    // Known functions.
    /** {@code (x, column0, ..., column7)}, all I8: the immediate, XOR the column of each bit that is set in x. */
    AFFINE,
    /** Of a byte in {@link AesField}. */
    RECIPROCAL,
    /** AES's substitution of one byte. */
    S_BOX,
    /**
     * {@code (state, polynomial, byte0, byte1, ...)}: a CRC as wide as its type, after those bytes. The polynomial is a
     * constant as the bitwise algorithm XORs it in. The immediate is 1 if the state shifts right.
     */
    CRC,
    /**
     * {@code (first, last, keyFirst, keyLast, byte0, ..., byte15)}: a GHASH after one more block. The hash and the key
     * are each two big-endian I64s, and the immediate is 0 for the first of the result and 1 for the last.
     */
    GHASH,
    /** An invariant condition: see {@link LinearTable}. */
    LINEAR,
    /** SubBytes and ShiftRows. With key addition as a plain XOR, each target groups the steps of a round its own way. */
    AES_SUB,
    AES_MIX,
    AES_INVERSE_SUB,
    AES_INVERSE_MIX,
    /** The {@link ShaStep} that the immediate names. */
    SHA,

    // Leaves of the scalar code around and inside a kernel.
    /** The most iterations that one vector step covers. It becomes a constant once the kernel is chosen. */
    STEP,
    /** Inside a kernel: the iterations still to run, as an I32. */
    REMAINING,
    /** Inside a kernel: the current address of stream number {@code immediate}, as an I64. */
    POINTER,
    /** After a kernel: the iterations that it ran, as an I32. */
    DONE,
    /** After a kernel: its result number {@code immediate}. */
    RESULT;

    public boolean isCommutative() {
        return switch (this) {
            case ADD, MUL, MIN, MAX, UMIN, UMAX, AND, OR, XOR, EQ -> true;
            case MUL_HIGH, UMUL_HIGH, SAT_ADD, USAT_ADD, AVERAGE, ABS_DIFF -> true;
            default -> false;
        };
    }

    public boolean isComparison() {
        return this == EQ || this == LT || this == ULT || this == LE;
    }

    /** Whether the low bits of the result depend only on the same and lower bits of the operands. */
    public boolean keepsLowBits() {
        return switch (this) {
            case ADD, SUB, MUL, NEG, AND, OR, XOR, NOT -> true;
            default -> false;
        };
    }

    /** Whether this only copies bytes of its arguments, or zeros. */
    public boolean movesBytes() {
        return this == TRUNC || this == ZEXT || this == REINTERPRET || this == BYTE || this == CONCAT;
    }

    /** Whether scalar code before the loop cannot compute this, whatever the arguments. */
    boolean varies() {
        return switch (this) {
            case ITERATION, CARRIED, ENTRY, MEMBER, REMAINING, POINTER, DONE, RESULT -> true;
            case ROUND, PARTIAL, FINAL -> true;
            case SCAN, LOOKUP, FLAGS, AFFINE, RECIPROCAL, S_BOX, CRC, GHASH -> true;
            default -> false;
        };
    }
}
