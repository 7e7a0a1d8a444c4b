package dev.weft.targets.aarch64.isa;

import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Instruction.Form;
import dev.weft.lowering.machine.Opcode;
import java.util.Locale;

/**
 * An instruction with its arrangement.
 *
 * @param q the Q bit: 128-bit registers, or the upper half if the layout {@linkplain Layout#hasHalves has halves}
 */
public record NeonOpcode(Neon op, Type lane, boolean q) implements Opcode {
    /** The bytes in a register. */
    public static final int SIZE = 16;

    public static NeonOpcode of(Form form) {
        return (NeonOpcode) form.opcode();
    }

    public NeonOpcode withQ(boolean newQ) {
        return new NeonOpcode(op, lane, newQ);
    }

    /** Whether the result overwrites the first operand. */
    public boolean isTied() {
        return op.isTied() || (q && op.layout.narrows());
    }

    @Override
    public String mnemonic() {
        return switch (op) {
            case SCVTF_FIXED -> "scvtf";
            case DUP_GENERAL -> "dup";
            case AESE_AESMC -> "aese+aesmc";
            case AESD_AESIMC -> "aesd+aesimc";
            case ST1_IF, ST1_NEXT -> "csel+st1";
            default -> op.name().toLowerCase(Locale.ROOT) + (q && op.layout.hasHalves() ? "2" : "");
        };
    }
}
