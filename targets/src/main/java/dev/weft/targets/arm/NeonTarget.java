package dev.weft.targets.arm;

import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Instruction;
import dev.weft.lowering.machine.KernelBuilder;
import dev.weft.lowering.target.Cpu;
import dev.weft.lowering.target.Emitter;
import dev.weft.targets.arm.isa.Insn;
import dev.weft.targets.arm.isa.Neon;
import dev.weft.targets.arm.isa.Vfp;
import dev.weft.targets.arm.select.NeonEmitter;
import java.util.List;

/** Armv7-A with NEON. */
public record NeonTarget(Cpu cpu, boolean flushes) implements ArmTarget {
    @Override
    public int vectorRegisters(int vectorSize) {
        return 16;
    }

    @Override
    public boolean supports(Op op, Type lane) {
        return switch (op) {
            case SAT_NARROW, USAT_NARROW -> lane.bytes() <= 4;
            case BIT_COUNT -> lane.bytes() <= 8;
            default -> ArmTarget.super.supports(op, lane);
        };
    }

    @Override
    public boolean shiftsByLane(Type lane) {
        return true;
    }

    @Override
    public boolean hasStructuredAccess(Type lane, int factor) {
        return lane.bytes() <= 4 && factor >= 2 && factor <= 4;
    }

    @Override
    public boolean hasPartialSteps() {
        return false;
    }

    /** A store and a load, each with its address. */
    @Override
    public double spillCycles() {
        return 3;
    }

    @Override
    public int unroll(int instructions) {
        return instructions <= 12 ? 2 : 1;
    }

    @Override
    public Emitter emitter(KernelBuilder kernel, int vectorSize) {
        return new NeonEmitter(kernel, flushes);
    }

    @Override
    public double cycles(List<Instruction> instructions) {
        return ArmTarget.expanded(instructions).stream()
                .mapToDouble(NeonTarget::cost)
                .sum();
    }

    /** A plain vector operation costs 1. */
    private static double cost(Insn insn) {
        return switch (insn.encoding()) {
            case Neon.VLD2, Neon.VLD3, Neon.VLD4, Neon.VST2, Neon.VST3, Neon.VST4 -> 2;
            case Neon.VZIP, Neon.VUZP, Neon.VTRN, Neon.VTBL_2, Neon.VTBX_2 -> 1.5;
            case Vfp.GET_DOUBLE -> 2;
            default -> insn.needsIt() ? 2 : 1;
        };
    }
}
