package dev.weft.targets.x86.isa;

import dev.weft.lowering.machine.Opcode;

/** An instruction at one vector size. */
public record X86Opcode(Insn insn, int size, Masking masking) implements Opcode {
    /** Unless it is NONE, the last operand is a mask register. */
    public enum Masking {
        NONE,
        /** The mask means what the instruction says: which lanes to store, blend or compare. */
        PLAIN,
        ZERO,
        /** Lanes outside the mask come from an extra first operand, which the result overwrites. */
        MERGE
    }

    public static X86Opcode of(Insn insn, int size, Masking masking) {
        return new X86Opcode(insn, insn.encoding.vectorSize(size), masking);
    }

    public boolean hasEvexForm() {
        return !insn.encoding.has("vex") && insn.operands != Operands.LEGACY;
    }

    /** Whether it is so whatever its registers. VEX is shorter. */
    public boolean isEvex() {
        return size == 64 || masking != Masking.NONE || insn.encoding.has("evex");
    }

    public boolean isTied() {
        return insn.operands == Operands.TIED || insn.operands == Operands.LEGACY || masking == Masking.MERGE;
    }

    public int memoryBytes() {
        return insn.encoding.memoryBytes(size);
    }

    /** The position of the operand that could come from memory instead, or -1. */
    public int memoryOperand() {
        int tied = isTied() ? 1 : 0;
        return switch (insn.operands) {
            case RM, LEGACY -> insn.encoding.has("reg") ? -1 : tied;
            case RVM, COMMUTES, TIED, RVMR -> insn.encoding.has("reg") ? -1 : tied + 1;
            case VM, MR, MVR, RMV, CLEAR -> -1;
        };
    }

    /** Where an address stands among the places that {@link X86Encoder#encode} takes. */
    public int addressPlace() {
        return memoryOperand() + (isTied() ? 0 : 1);
    }

    @Override
    public String mnemonic() {
        return insn.mnemonic(isEvex());
    }
}
