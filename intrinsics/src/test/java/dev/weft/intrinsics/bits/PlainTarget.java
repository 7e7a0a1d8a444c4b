package dev.weft.intrinsics.bits;

import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Instruction;
import dev.weft.lowering.machine.KernelBuilder;
import dev.weft.lowering.target.Cpu;
import dev.weft.lowering.target.Emitter;
import dev.weft.lowering.target.Target;
import java.util.List;
import java.util.Set;

/** A target for passes that only ask what it supports. */
public record PlainTarget(Set<Op> lacking, boolean shiftsBytes) implements Target {
    public static final Target WITH_GFNI = new PlainTarget(Set.of(Op.REVERSE_BITS), false);
    public static final Target LIKE_AVX2 = new PlainTarget(Set.of(Op.REVERSE_BITS, Op.AFFINE), false);
    public static final Target LIKE_NEON = new PlainTarget(Set.of(Op.AFFINE), true);

    @Override
    public boolean supports(Op op, Type lane) {
        return !lacking.contains(op) && (op != Op.REVERSE_BITS || lane == Type.I8);
    }

    @Override
    public boolean shiftsByLane(Type lane) {
        return shiftsBytes || lane != Type.I8;
    }

    @Override
    public int maxTableEntries() {
        return 256;
    }

    @Override
    public int widestFor(Op op) {
        return lacking.contains(op) ? 0 : 16;
    }

    @Override
    public List<Integer> vectorSizes() {
        return List.of(16);
    }

    @Override
    public int vectorRegisters(int vectorSize) {
        return 16;
    }

    @Override
    public boolean converts(Type from, Type to) {
        return false;
    }

    @Override
    public boolean masksStores(Type lane) {
        return false;
    }

    @Override
    public boolean hasPartialSteps() {
        return false;
    }

    @Override
    public Cpu cpu() {
        throw new UnsupportedOperationException();
    }

    @Override
    public Emitter emitter(KernelBuilder kernel, int vectorSize) {
        throw new UnsupportedOperationException();
    }

    @Override
    public double cycles(List<Instruction> instructions) {
        throw new UnsupportedOperationException();
    }
}
