package dev.weft.lowering.testing;

import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Instruction;
import dev.weft.lowering.machine.KernelBuilder;
import dev.weft.lowering.target.Cpu;
import dev.weft.lowering.target.Emitter;
import dev.weft.lowering.target.Feature;
import dev.weft.lowering.target.Target;
import java.util.List;
import java.util.Set;

/** Vector units that the passes can ask questions of, but that emit nothing. */
public enum SampleTarget implements Target {
    /** Every idiom, but like x86 no byte multiplication. */
    RICH,
    /** The same, with aggressive-fma. */
    AGGRESSIVE,
    /** Only the basics, so that every fallback is needed. */
    POOR;

    @Override
    public Cpu cpu() {
        return new Cpu(Cpu.Family.X86, name(), this == AGGRESSIVE ? Set.of(Feature.AGGRESSIVE_FMA) : Set.of());
    }

    @Override
    public List<Integer> vectorSizes() {
        return List.of(32, 16);
    }

    @Override
    public int vectorRegisters(int vectorSize) {
        return 16;
    }

    @Override
    public boolean supports(Op op, Type lane) {
        return lane.isFloat()
                || switch (op) {
                    case ADD, SUB, SHL, SHR, USHR, EQ, LT -> true;
                    case MUL -> lane != Type.I8;
                    case DIV, REM, UDIV -> false;
                    case MUL_HIGH, UMUL_HIGH, PAIR_MADD -> this != POOR && (lane == Type.I16 || lane == Type.I32);
                    case SAT_ADD, SAT_SUB, USAT_ADD, USAT_SUB, AVERAGE, SAT_NARROW, USAT_NARROW, ABS_DIFF ->
                        this != POOR && lane.bytes() <= 2;
                    default -> this != POOR;
                };
    }

    @Override
    public boolean shiftsByLane(Type lane) {
        return lane.bytes() >= (this == POOR ? 4 : 2);
    }

    @Override
    public boolean converts(Type from, Type to) {
        return true;
    }

    @Override
    public int maxTableEntries() {
        return this == POOR ? 0 : 256;
    }

    @Override
    public int widestFor(Op op) {
        return 0;
    }

    @Override
    public boolean packsStores(Type lane) {
        return true;
    }

    @Override
    public boolean masksStores(Type lane) {
        return true;
    }

    @Override
    public boolean hasPartialSteps() {
        return false;
    }

    @Override
    public Emitter emitter(KernelBuilder kernel, int vectorSize) {
        throw new UnsupportedOperationException("a sample target emits nothing");
    }

    @Override
    public double cycles(List<Instruction> instructions) {
        return instructions.size();
    }
}
