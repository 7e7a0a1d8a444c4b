package dev.weft.targets.x86.select;

import dev.weft.lowering.ir.Arithmetic;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Value;
import dev.weft.targets.x86.isa.Insn;
import java.util.Optional;

/** Floating point with Java's NaNs, signed zeros and saturating casts, which are not x86's. */
record Floats(Code code, Logic logic, Masks masks) {
    private static final int QUIET_ROUNDING = 8;

    Value apply(Op op, Type lane, Value... operands) {
        Value a = operands[0];
        return switch (op) {
            case ADD -> code.op(pick(lane, Insn.VADDPS, Insn.VADDPD), operands);
            case SUB -> code.op(pick(lane, Insn.VSUBPS, Insn.VSUBPD), operands);
            case MUL -> code.op(pick(lane, Insn.VMULPS, Insn.VMULPD), operands);
            case DIV -> code.op(pick(lane, Insn.VDIVPS, Insn.VDIVPD), operands);
            case SQRT -> code.op(pick(lane, Insn.VSQRTPS, Insn.VSQRTPD), a);
            case NEG -> code.op(pick(lane, Insn.VXORPS, Insn.VXORPD), a, code.splat(lane, lane.minValue()));
            case ABS -> logic.apply(Op.AND, a, code.splat(lane, lane.maxValue()));
            case RINT -> round(lane, 0, a);
            case FLOOR -> round(lane, 1, a);
            case CEIL -> round(lane, 2, a);
            case MIN, MAX -> extreme(op, lane, a, operands[1]);
            case FMA -> multiplyAdd(lane, a, operands[1], operands[2]);
            default -> throw new IllegalArgumentException("x86 has no " + op + " on " + lane);
        };
    }

    Value convert(Type from, Type to, Value value) {
        if (from.isInteger()) {
            return code.op(
                    from == Type.I32
                            ? pick(to, Insn.VCVTDQ2PS, Insn.VCVTDQ2PD)
                            : pick(to, Insn.VCVTQQ2PS, Insn.VCVTQQ2PD),
                    value);
        }
        if (to.isFloat()) {
            return code.op(pick(to, Insn.VCVTPD2PS, Insn.VCVTPS2PD), value);
        }
        if (from == Type.F32 && to == Type.I64) {
            return convert(Type.F64, to, convert(from, Type.F64, value));
        }
        // The instructions give the least integer for NaN and for anything out of range.
        Value number = masks.select(from, masks.compare(Op.EQ, from, value, value), value, code.zero());
        Value greatest = code.splat(from, Arithmetic.toBits(from, (double) to.maxValue()));
        if (from.bytes() > to.bytes()) {
            return code.op(Insn.VCVTTPD2DQ, code.op(Insn.VMINPD, number, greatest));
        }
        Value converted = code.op(pick(from, Insn.VCVTTPS2DQ, Insn.VCVTTPD2QQ), number);
        Value tooLarge = masks.compare(Op.LE, from, greatest, value);
        return code.evex()
                ? masks.select(to, tooLarge, code.splat(to, to.maxValue()), converted)
                : logic.apply(Op.XOR, converted, tooLarge);
    }

    private Value round(Type lane, int mode, Value value) {
        Insn insn = code.size() == 64
                ? pick(lane, Insn.VRNDSCALEPS, Insn.VRNDSCALEPD)
                : pick(lane, Insn.VROUNDPS, Insn.VROUNDPD);
        return code.op(insn, mode | QUIET_ROUNDING, value);
    }

    /** The instructions give their second operand if the two are equal, as zeros are, or if either is NaN. */
    private Value extreme(Op op, Type lane, Value a, Value b) {
        Insn insn = op == Op.MIN ? pick(lane, Insn.VMINPS, Insn.VMINPD) : pick(lane, Insn.VMAXPS, Insn.VMAXPD);
        double bound = Arithmetic.toDouble(lane, code.splatOf(b, lane).orElse(Arithmetic.toBits(lane, Double.NaN)));
        Value ordinary = code.op(insn, b, a);
        if (bound < 0 || bound > 0) {
            return ordinary;
        }
        Value ofZeros = logic.apply(op == Op.MIN ? Op.OR : Op.AND, a, b);
        Value result = masks.select(lane, masks.compare(Op.EQ, lane, a, b), ofZeros, ordinary);
        return bound == 0 ? result : masks.select(lane, masks.compare(Op.EQ, lane, b, b), result, b);
    }

    private Value multiplyAdd(Type lane, Value a, Value b, Value c) {
        Optional<Value> plainA = negated(lane, a);
        Optional<Value> plainB = negated(lane, b);
        Optional<Value> plainC = negated(lane, c);
        Insn insn;
        if (plainA.isPresent() == plainB.isPresent()) {
            insn = plainC.isEmpty()
                    ? pick(lane, Insn.VFMADD231PS, Insn.VFMADD231PD)
                    : pick(lane, Insn.VFMSUB231PS, Insn.VFMSUB231PD);
        } else {
            insn = plainC.isEmpty()
                    ? pick(lane, Insn.VFNMADD231PS, Insn.VFNMADD231PD)
                    : pick(lane, Insn.VFNMSUB231PS, Insn.VFNMSUB231PD);
        }
        return code.op(insn, plainC.orElse(c), plainA.orElse(a), plainB.orElse(b));
    }

    /** Only negation uses the floating-point XORs. */
    private Optional<Value> negated(Type lane, Value value) {
        return code.behind(value, pick(lane, Insn.VXORPS, Insn.VXORPD))
                .map(xor -> xor.operands().getFirst());
    }

    private static Insn pick(Type lane, Insn forFloat, Insn forDouble) {
        return lane == Type.F32 ? forFloat : forDouble;
    }
}
