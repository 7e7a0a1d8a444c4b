package dev.weft.targets.x86.select;

import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Shape;
import dev.weft.lowering.machine.Value;
import dev.weft.targets.x86.isa.Insn;
import java.util.Optional;

/** AVX2's masks: vectors whose lanes are all ones or all zeros. */
record VectorMasks(Code code, Logic logic) implements Masks {
    @Override
    public Value compare(Op op, Type lane, Value a, Value b) {
        if (lane.isFloat()) {
            return code.op(lane == Type.F32 ? Insn.VCMPPS : Insn.VCMPPD, Masks.predicate(op), a, b);
        }
        if (op == Op.EQ) {
            return code.op(Insn.forLane(lane, Insn.VPCMPEQB, Insn.VPCMPEQW, Insn.VPCMPEQD, Insn.VPCMPEQQ), a, b);
        }
        Insn greater = Insn.forLane(lane, Insn.VPCMPGTB, Insn.VPCMPGTW, Insn.VPCMPGTD, Insn.VPCMPGTQ);
        return op == Op.LT ? code.op(greater, b, a) : code.op(greater, flipSign(lane, b), flipSign(lane, a));
    }

    /** Turns an unsigned order into a signed one. It is an addition too, and so joins one that is there. */
    private Value flipSign(Type lane, Value value) {
        Insn add = Insn.forLane(lane, Insn.VPADDB, Insn.VPADDW, Insn.VPADDD, Insn.VPADDQ);
        return code.behind(value, add)
                .filter(sum -> code.constantOf(sum.operands().get(1)).isPresent())
                .map(sum -> code.op(
                        add,
                        sum.operands().get(0),
                        flipSign(lane, sum.operands().get(1))))
                .orElseGet(() -> logic.apply(Op.XOR, value, code.splat(lane, lane.minValue())));
    }

    @Override
    public Value select(Type lane, Value mask, Value ifTrue, Value ifFalse) {
        Optional<Value> inverse = logic.inverseOf(mask);
        if (inverse.isPresent()) {
            return select(lane, inverse.get(), ifFalse, ifTrue);
        }
        if (code.isZero(ifFalse)) {
            return logic.apply(Op.AND, mask, ifTrue);
        }
        if (code.isZero(ifTrue)) {
            return code.op(Insn.VPANDN, mask, ifFalse);
        }
        return code.isSplat(ifTrue, Type.I8, -1)
                ? logic.apply(Op.OR, mask, ifFalse)
                : code.op(Insn.VPBLENDVB, ifFalse, ifTrue, mask);
    }

    @Override
    public Value combine(Op op, Type lane, Value... masks) {
        return op == Op.NOT ? logic.not(masks[0]) : logic.apply(op, masks[0], masks[1]);
    }

    @Override
    public Value toVector(Type lane, Value mask) {
        return mask;
    }

    @Override
    public Value fromVector(Type lane, Value vector) {
        return vector;
    }

    @Override
    public Value any(Type lane, Value mask) {
        return code.to(new Shape.Scalar(Type.I32), Insn.VPMOVMSKB, 0, mask);
    }
}
