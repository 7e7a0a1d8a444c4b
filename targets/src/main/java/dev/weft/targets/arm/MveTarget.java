package dev.weft.targets.arm;

import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Instruction;
import dev.weft.lowering.machine.Kernel;
import dev.weft.lowering.machine.KernelBuilder;
import dev.weft.lowering.target.Cpu;
import dev.weft.lowering.target.Emitter;
import dev.weft.targets.arm.backend.TailPredication;
import dev.weft.targets.arm.select.MveEmitter;
import java.util.List;

/** Armv8.1-M with MVE. */
public record MveTarget(Cpu cpu, boolean flushes) implements ArmTarget {
    private static final double LENGTH_PENALTY = 0.002;

    @Override
    public int vectorRegisters(int vectorSize) {
        return 8;
    }

    @Override
    public boolean supports(Op op, Type lane) {
        return op == Op.REVERSE_BITS ? lane.bytes() <= 4 : ArmTarget.super.supports(op, lane);
    }

    @Override
    public boolean shiftsByLane(Type lane) {
        return lane.bytes() <= 4;
    }

    @Override
    public boolean hasStructuredAccess(Type lane, int factor) {
        return lane.bytes() <= 4 && (factor == 2 || factor == 4);
    }

    @Override
    public boolean hasPartialSteps() {
        return true;
    }

    @Override
    public boolean scatters() {
        return true;
    }

    /** Of two equally fast loops the shorter wins: it saves flash, and is likelier to be tail-predicated. */
    @Override
    public double cycles(List<Instruction> instructions) {
        return CortexM55.cycles(ArmTarget.expanded(instructions)) * (1 + LENGTH_PENALTY * instructions.size());
    }

    /** A store and a load. */
    @Override
    public double spillCycles() {
        return 3;
    }

    /** A hardware loop branches for free. */
    @Override
    public double branchCycles() {
        return 0;
    }

    @Override
    public int unroll(int instructions) {
        return 1;
    }

    @Override
    public Emitter emitter(KernelBuilder kernel, int vectorSize) {
        return new MveEmitter(kernel, flushes);
    }

    @Override
    public Kernel finish(Kernel kernel) {
        return TailPredication.apply(kernel, this::cycles);
    }
}
