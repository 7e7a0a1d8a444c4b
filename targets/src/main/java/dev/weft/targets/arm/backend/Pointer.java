package dev.weft.targets.arm.backend;

import dev.weft.targets.arm.isa.Insn;
import dev.weft.targets.arm.isa.Register;
import java.util.ArrayList;
import java.util.List;

/**
 * A register that walks along a stream. It moves only when it must, and then if possible as part of an earlier access.
 *
 * <pre>
 * vldrw q0, [r1]             vldrw q0, [r1], #32
 * vldrw q1, [r1, #16]   =>   vldrw q1, [r1, #-16]
 * add   r1, #32
 * </pre>
 */
final class Pointer {
    private final Listing out;
    private final Register register;
    /** Where the accesses since the last move or branch are in the listing. */
    private final List<Integer> accesses = new ArrayList<>();
    /** How far the register is ahead of the kernel's own idea of the stream's pointer. */
    private int lead;

    Pointer(Listing out, Register register) {
        this.out = out;
        this.register = register;
    }

    Register register() {
        return register;
    }

    int lead() {
        return lead;
    }

    void access(Insn insn, int offset) {
        if (!insn.with((long) offset - lead).fits()) {
            moveTo(offset);
        }
        accesses.add(out.code().size());
        out.add(insn.with((long) offset - lead));
    }

    /** The stream's pointer moves on. The register follows later. */
    void advance(int bytes) {
        lead -= bytes;
    }

    /** Makes the register right as of now, as it must be at a branch or a label. */
    void moveTo(int newLead) {
        int distance = newLead - lead;
        if (distance != 0 && !foldIntoAccess(distance)) {
            out.addConstant(register, register, distance);
        }
        lead = newLead;
        accesses.clear();
    }

    private boolean foldIntoAccess(int distance) {
        List<Insn> code = out.code();
        for (int i = accesses.size() - 1; i >= 0; i--) {
            Insn access = code.get(accesses.get(i));
            if (access.immediate() == 0 && access.advancing(distance).fits()) {
                code.set(accesses.get(i), access.advancing(distance));
                for (int later : accesses.subList(i + 1, accesses.size())) {
                    code.set(later, code.get(later).with(code.get(later).immediate() - distance));
                }
                return true;
            }
            if (!access.with(access.immediate() - distance).fits()) {
                break;
            }
        }
        return false;
    }
}
