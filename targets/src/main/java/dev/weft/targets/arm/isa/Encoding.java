package dev.weft.targets.arm.isa;

import java.util.List;

/** One form of an instruction: a row in one of the tables. */
public sealed interface Encoding permits Core, Vfp, Simd, Neon, Mve, Pseudo {
    Format format();

    /** This instruction on lanes of so many bytes, with its registers in the order of the syntax. */
    default Insn on(int size, Operand... operands) {
        return new Insn(this, size, List.of(operands), 0, Condition.ALWAYS, Insn.Predication.NONE, false);
    }

    /** The same, for an instruction that has only one size. */
    default Insn of(Operand... operands) {
        return on(format().sizes().getFirst(), operands);
    }
}
