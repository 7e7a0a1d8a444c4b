package dev.weft.targets.x86.isa;

/**
 * The encoding's field for the result and for each operand, in order: R is ModRM.reg, V is vvvv, and M is ModRM.rm. If
 * the instruction has an address, that takes M's place.
 */
public enum Operands {
    RM,
    RVM,
    /** As RVM, and the two operands can be swapped. */
    COMMUTES,
    /** As RVM, after a first operand that the result overwrites. */
    TIED,
    /** As RM without VEX, after a first operand that the result overwrites. A third is in xmm0. */
    LEGACY,
    VM,
    MR,
    MVR,
    RMV,
    /** The last operand's number is in the immediate. */
    RVMR,
    /** The result's register stands in every field. */
    CLEAR
}
