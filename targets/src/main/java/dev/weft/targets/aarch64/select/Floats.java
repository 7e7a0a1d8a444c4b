package dev.weft.targets.aarch64.select;

import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Value;
import dev.weft.targets.aarch64.isa.Neon;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** Selects floating-point operations. NEON treats NaN, signed zero and casts out of range just as Java does. */
final class Floats {
    private static final Map<Op, Neon> DIRECT = Map.ofEntries(
            Map.entry(Op.ADD, Neon.FADD),
            Map.entry(Op.SUB, Neon.FSUB),
            Map.entry(Op.DIV, Neon.FDIV),
            Map.entry(Op.NEG, Neon.FNEG),
            Map.entry(Op.ABS, Neon.FABS),
            Map.entry(Op.MIN, Neon.FMIN),
            Map.entry(Op.MAX, Neon.FMAX),
            Map.entry(Op.SQRT, Neon.FSQRT),
            Map.entry(Op.FLOOR, Neon.FRINTM),
            Map.entry(Op.CEIL, Neon.FRINTP),
            Map.entry(Op.RINT, Neon.FRINTN),
            Map.entry(Op.EQ, Neon.FCMEQ));

    private final Code code;

    Floats(Code code) {
        this.code = code;
    }

    Value apply(Op op, Type lane, Value... operands) {
        Value a = operands[0];
        Value b = operands[Math.min(1, operands.length - 1)];
        return switch (op) {
            case MUL -> scaled(lane, a, b).or(() -> scaled(lane, b, a)).orElseGet(() -> code.op(Neon.FMUL, lane, a, b));
            case FMA -> fused(lane, a, b, operands[2]);
            case LT -> code.op(Neon.FCMGT, lane, b, a);
            case LE -> code.op(Neon.FCMGE, lane, b, a);
            default -> {
                Neon neon = DIRECT.get(op);
                if (neon == null) {
                    throw new IllegalArgumentException("NEON has no " + op + " for " + lane);
                }
                yield code.op(neon, lane, operands);
            }
        };
    }

    Value convert(Type from, Type to, Value value) {
        if (from.isFloat() && to.isFloat()) {
            return code.op(to == Type.F64 ? Neon.FCVTL : Neon.FCVTN, Type.F32, value);
        }
        if (from.bytes() == to.bytes()) {
            return to.isFloat() ? code.op(Neon.SCVTF, to, value) : code.op(Neon.FCVTZS, from, value);
        }
        return switch (from) {
            case I32 -> convert(Type.I64, to, code.op(Neon.SSHLL, from, value));
            case F32 -> convert(Type.F64, to, convert(from, Type.F64, value));
            case F64 -> code.op(Neon.SQXTN, to, convert(from, Type.I64, value));
            default -> throw new IllegalArgumentException("NEON cannot convert " + from + " to " + to);
        };
    }

    private Value fused(Type lane, Value a, Value b, Value addend) {
        Optional<Value> minusA = negated(lane, a);
        Optional<Value> minusB = negated(lane, b);
        Neon op = minusA.isPresent() == minusB.isPresent() ? Neon.FMLA : Neon.FMLS;
        return code.op(op, lane, addend, minusA.orElse(a), minusB.orElse(b));
    }

    private Optional<Value> negated(Type lane, Value value) {
        return code.behind(value, lane, Neon.FNEG).map(form -> form.operands().getFirst());
    }

    /** {@code (float) x * 0x1p-n} is a fixed-point conversion. The product is exact, so both round once. */
    private Optional<Value> scaled(Type lane, Value converted, Value factor) {
        OptionalLong bits = Code.splatOf(factor, lane);
        if (bits.isEmpty()) {
            return Optional.empty();
        }
        double scale = lane == Type.F32
                ? Float.intBitsToFloat((int) bits.getAsLong())
                : Double.longBitsToDouble(bits.getAsLong());
        int fractionBits = -Math.getExponent(scale);
        boolean fits = fractionBits >= 1 && fractionBits <= lane.bits() && Math.scalb(scale, fractionBits) == 1;
        return code.behind(converted, lane, Neon.SCVTF)
                .filter(_ -> fits)
                .map(form -> code.op(
                        Neon.SCVTF_FIXED.on(lane), fractionBits, form.operands().getFirst()));
    }
}
