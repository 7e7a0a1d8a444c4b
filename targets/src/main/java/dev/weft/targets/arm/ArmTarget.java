package dev.weft.targets.arm;

import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Instruction;
import dev.weft.lowering.target.Cpu;
import dev.weft.lowering.target.Feature;
import dev.weft.lowering.target.Target;
import dev.weft.targets.arm.backend.Snippet;
import dev.weft.targets.arm.isa.Insn;
import java.util.List;

/** What NEON and MVE have in common. */
public sealed interface ArmTarget extends Target permits NeonTarget, MveTarget {
    /**
     * The target for a core's vector unit.
     *
     * @param flushes whether float arithmetic may use that unit, which takes subnormal numbers for zero
     */
    static ArmTarget of(Cpu cpu, boolean flushes) {
        return cpu.has(Feature.MVE) ? new MveTarget(cpu, flushes) : new NeonTarget(cpu, flushes);
    }

    boolean flushes();

    /** The machine instructions that these stand for. */
    static List<Insn> expanded(List<Instruction> instructions) {
        return instructions.stream()
                .flatMap(instruction -> Snippet.of(instruction).work().stream())
                .toList();
    }

    @Override
    default List<Integer> vectorSizes() {
        return List.of(16);
    }

    @Override
    default boolean supports(Op op, Type lane) {
        if (lane.isFloat()) {
            return switch (op) {
                case ADD, SUB, MUL, DIV, SQRT, FMA, NEG, ABS, MIN, MAX, EQ, LT, LE, SELECT -> true;
                default -> false;
            };
        }
        return switch (op) {
            case AND, OR, XOR, NOT, SELECT -> true;
            case ADD, SUB, MUL, NEG, ABS, MIN, MAX, UMIN, UMAX, EQ, LT, ULT, SHL, SHR, USHR -> lane.bytes() <= 8;
            case MUL_HIGH, UMUL_HIGH, SAT_ADD, SAT_SUB, USAT_ADD, USAT_SUB, AVERAGE, ABS_DIFF -> lane.bytes() <= 4;
            case LEADING_ZEROS, BIT_COUNT -> lane.bytes() <= 4;
            case LOOKUP -> lane == Type.I8;
            default -> false;
        };
    }

    @Override
    default boolean converts(Type from, Type to) {
        return from != Type.I64 && to != Type.I64;
    }

    @Override
    default int maxTableEntries() {
        return 256;
    }

    @Override
    default int widestFor(Op op) {
        return 0;
    }

    @Override
    default boolean masksStores(Type lane) {
        return true;
    }

    @Override
    default boolean finishesEveryTrip() {
        return true;
    }
}
