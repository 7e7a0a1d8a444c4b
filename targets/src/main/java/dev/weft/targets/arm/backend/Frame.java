package dev.weft.targets.arm.backend;

import dev.weft.targets.arm.backend.RegisterAllocator.Allocation;
import dev.weft.targets.arm.isa.Core;
import dev.weft.targets.arm.isa.Encoding;
import dev.weft.targets.arm.isa.Insn;
import dev.weft.targets.arm.isa.Mve;
import dev.weft.targets.arm.isa.Neon;
import dev.weft.targets.arm.isa.Pseudo;
import dev.weft.targets.arm.isa.Register;
import dev.weft.targets.arm.isa.Register.Bank;
import dev.weft.targets.arm.isa.Simd;
import dev.weft.targets.arm.isa.Vfp;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Adds the prologue and the epilogues, replaces stand-ins by real instructions, and puts an IT before each conditional
 * one. From the stack pointer up come spilled values, the scratch area, saved registers and the caller's arguments.
 */
final class Frame {
    /** r4 to r11, and LR. */
    private static final int CALLEE_SAVED = 0x4ff0;

    private static final int FIRST_SAVED_VECTOR = 4;
    private static final int LAST_SAVED_VECTOR = 7;
    private static final int STACK_ALIGNMENT = 8;

    private final List<Insn> result = new ArrayList<>();
    private final boolean mve;
    private final int scratchStart;
    private final int localBytes;
    private final int savedCore;
    private final int savedDoubles;

    private Frame(Allocation allocation, int scratchBytes, boolean mve) {
        this.mve = mve;
        this.scratchStart = Math.ceilDiv(allocation.spillBytes(), STACK_ALIGNMENT) * STACK_ALIGNMENT;
        this.localBytes = scratchStart + scratchBytes;
        int core = 0;
        int doubles = 0;
        for (Insn insn : allocation.code()) {
            for (Register written : insn.writes()) {
                if (written.bank() == Bank.CORE) {
                    core |= 1 << written.number() & CALLEE_SAVED;
                } else if (written.bank() == Bank.VECTOR && written.number() <= LAST_SAVED_VECTOR) {
                    doubles = Math.max(doubles, 2 * (written.number() + 1 - FIRST_SAVED_VECTOR));
                }
            }
        }
        this.savedCore = Integer.bitCount(core) % 2 == 0 ? core : core | 1 << Register.IP.number();
        this.savedDoubles = doubles;
    }

    static List<Insn> complete(Allocation allocation, int scratchBytes, boolean mve) {
        Frame frame = new Frame(allocation, scratchBytes, mve);
        frame.addUnlessEmpty(Core.PUSH, frame.savedCore);
        frame.addUnlessEmpty(Vfp.VPUSH, frame.savedDoubles);
        frame.fromStackPointer(Register.SP, -frame.localBytes);
        allocation.code().forEach(frame::expand);
        return frame.result;
    }

    private void expand(Insn insn) {
        if (!(insn.encoding() instanceof Pseudo pseudo)) {
            if (insn.needsIt()) {
                result.add(Core.IT.of().when(insn.condition()));
            }
            result.add(insn);
            return;
        }
        int immediate = (int) insn.immediate();
        switch (pseudo) {
            case LABEL, DATA_ADDRESS -> result.add(insn);
            case COPY -> result.add(insn.as(Core.MOV));
            case COPY_VECTOR -> result.add(insn.as(Simd.VMOV));
            case CONSTANT -> constant(insn.register(0), immediate);
            case SCRATCH_ADDRESS -> fromStackPointer(insn.register(0), scratchStart + immediate);
            case ARGUMENT -> {
                int saved = Integer.bitCount(savedCore) * Integer.BYTES + savedDoubles * Double.BYTES;
                access(Core.LDR, insn.register(0), localBytes + saved + immediate);
            }
            case SPILL -> access(Core.STR, insn.register(0), immediate);
            case RELOAD -> access(Core.LDR, insn.register(0), immediate);
            case SPILL_VECTOR -> access(mve ? Mve.VSTRW : Neon.VST1, insn.register(0), immediate);
            case RELOAD_VECTOR -> access(mve ? Mve.VLDRW : Neon.VLD1, insn.register(0), immediate);
            case RETURN -> {
                fromStackPointer(Register.SP, localBytes);
                addUnlessEmpty(Vfp.VPOP, savedDoubles);
                addUnlessEmpty(Core.POP, savedCore);
                result.add(Core.BX_LR.of());
            }
        }
    }

    private void addUnlessEmpty(Encoding encoding, int registers) {
        if (registers != 0) {
            result.add(encoding.of().with(registers));
        }
    }

    private void constant(Register to, int value) {
        Stream.of(
                        Core.MOVW.of(to).with(value),
                        Core.MOV_IMM.of(to).with(value),
                        Core.MVN_IMM.of(to).with(~value))
                .filter(Insn::fits)
                .findFirst()
                .ifPresentOrElse(result::add, () -> {
                    result.add(Core.MOVW.of(to).with(value & 0xffff));
                    result.add(Core.MOVT.of(to).with(value >>> 16));
                });
    }

    private void fromStackPointer(Register to, int offset) {
        Insn direct = (offset < 0 ? Core.SUBW : Core.ADDW).of(to, Register.SP).with(Math.abs(offset));
        if (!direct.fits()) {
            constant(Register.IP, offset);
            result.add(Core.ADD.of(to, Register.SP, Register.IP));
        } else if (offset != 0 || !to.equals(Register.SP)) {
            result.add(direct);
        }
    }

    private void access(Encoding encoding, Register register, int offset) {
        Insn direct = encoding.of(register, Register.SP).with(offset);
        if (!direct.fits()) {
            fromStackPointer(Register.IP, offset);
        }
        result.add(direct.fits() ? direct : encoding.of(register, Register.IP));
    }
}
