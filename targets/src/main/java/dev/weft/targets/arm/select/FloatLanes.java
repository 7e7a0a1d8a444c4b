package dev.weft.targets.arm.select;

import dev.weft.lowering.ir.Arithmetic;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Value;
import dev.weft.lowering.target.Emitter;
import dev.weft.targets.arm.isa.Insn;
import dev.weft.targets.arm.isa.Operand;
import dev.weft.targets.arm.isa.Pseudo;
import dev.weft.targets.arm.isa.Register;
import dev.weft.targets.arm.isa.Simd;
import dev.weft.targets.arm.isa.Vfp;
import java.util.ArrayList;
import java.util.List;

/**
 * Floating point with Java's results. Both vector units flush subnormal numbers to zero and have no doubles, so
 * arithmetic goes to the scalar unit a lane at a time, and comparisons are made on the bits.
 */
record FloatLanes(Selector selector, Emitter emitter) {

    Value apply(Op op, Type lane, List<Value> operands) {
        Type bits = Type.integer(lane.bytes());
        Value a = operands.getFirst();
        Value b = operands.getLast();
        return switch (op) {
            case NEG ->
                lane == Type.F32
                        ? selector.op(Simd.VNEG_F, a)
                        : emitter.apply(Op.XOR, bits, a, selector.splat(bits, bits.minValue()));
            case ABS -> lane == Type.F32 ? selector.op(Simd.VABS_F, a) : magnitude(bits, a);
            case EQ, LT, LE -> compare(op, lane, a, b);
            case MIN, MAX -> extreme(op, lane, a, b);
            case ADD -> laneByLane(Vfp.VADD.on(lane.bytes()), lane, operands);
            case SUB -> laneByLane(Vfp.VSUB.on(lane.bytes()), lane, operands);
            case MUL -> laneByLane(Vfp.VMUL.on(lane.bytes()), lane, operands);
            case DIV -> laneByLane(Vfp.VDIV.on(lane.bytes()), lane, operands);
            case SQRT -> laneByLane(Vfp.VSQRT.on(lane.bytes()), lane, operands);
            case FMA -> laneByLane(Vfp.VFMA.on(lane.bytes()), lane, operands);
            default -> throw new IllegalArgumentException(op + " on " + lane);
        };
    }

    /** Between int and float the vector unit is exact: a subnormal number would become 0 anyway. */
    Value convert(Type from, Type to, Value operand) {
        if (from.bytes() == to.bytes()) {
            return selector.op(to.isFloat() ? Simd.FROM_INT : Simd.TO_INT, operand);
        }
        return laneByLane(Vfp.conversion(from, to), Type.F64, List.of(operand));
    }

    private Value laneByLane(Insn insn, Type widest, List<Value> operands) {
        Draft draft = new Draft();
        Register result = draft.vectorOutput();
        List<Register> registers =
                new ArrayList<>(operands.stream().map(draft::operand).toList());
        if (insn.encoding() == Vfp.VFMA) {
            draft.add(Pseudo.copy(result, registers.removeLast()));
        }
        registers.addFirst(result);
        for (int part = 0; part < Selector.SIZE / widest.bytes(); part++) {
            List<Operand> parts = new ArrayList<>();
            for (Register register : registers) {
                parts.add(register.part(part));
            }
            draft.add(insn.withOperands(parts));
        }
        return selector.value(draft);
    }

    private Value compare(Op op, Type lane, Value a, Value b) {
        Type bits = Type.integer(lane.bytes());
        if (op == Op.LT && Selector.splatOf(a, bits).orElse(1) == 0) {
            Value infinity = selector.splat(bits, infinity(lane));
            return emitter.apply(Op.ULT, bits, emitter.apply(Op.SUB, bits, b, selector.splat(bits, 1)), infinity);
        }
        Value holds = op == Op.LE
                ? emitter.combineMasks(Op.NOT, bits, emitter.apply(Op.LT, bits, rank(bits, b), rank(bits, a)))
                : emitter.apply(op, bits, rank(bits, a), rank(bits, b));
        return emitter.combineMasks(Op.AND, bits, holds, ordered(lane, a, b));
    }

    private Value extreme(Op op, Type lane, Value a, Value b) {
        Type bits = Type.integer(lane.bytes());
        Value less = emitter.apply(Op.LT, bits, totalRank(bits, a), totalRank(bits, b));
        Value chosen = emitter.select(bits, less, op == Op.MIN ? a : b, op == Op.MIN ? b : a);
        return emitter.select(
                bits, ordered(lane, a, b), chosen, selector.splat(bits, Arithmetic.toBits(lane, Double.NaN)));
    }

    private Value ordered(Type lane, Value a, Value b) {
        Type bits = Type.integer(lane.bytes());
        Value larger = emitter.apply(Op.MAX, bits, magnitude(bits, a), magnitude(bits, b));
        return emitter.apply(Op.LT, bits, larger, selector.splat(bits, infinity(lane) + 1));
    }

    /** An integer that sorts as the number does, with both zeros equal. */
    private Value rank(Type bits, Value value) {
        Value sign = sign(bits, value);
        return emitter.apply(Op.SUB, bits, emitter.apply(Op.XOR, bits, magnitude(bits, value), sign), sign);
    }

    /** The same, with -0 below +0. */
    private Value totalRank(Type bits, Value value) {
        return emitter.apply(Op.XOR, bits, magnitude(bits, value), sign(bits, value));
    }

    private Value sign(Type bits, Value value) {
        return emitter.apply(Op.SHR, bits, value, selector.splat(bits, bits.bits() - 1L));
    }

    private Value magnitude(Type bits, Value value) {
        return emitter.apply(Op.AND, bits, value, selector.splat(bits, bits.maxValue()));
    }

    private static long infinity(Type lane) {
        return Arithmetic.toBits(lane, Double.POSITIVE_INFINITY);
    }
}
