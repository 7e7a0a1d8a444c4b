package dev.weft.targets.arm.isa;

/** A table with loads and stores whose base can move on only by the number of bytes that they transfer. */
interface Transfer {
    boolean canAdvance(Insn access);
}
