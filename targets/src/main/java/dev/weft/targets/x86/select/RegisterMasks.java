package dev.weft.targets.x86.select;

import static dev.weft.targets.x86.select.Code.MASK;

import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Instruction;
import dev.weft.lowering.machine.Shape;
import dev.weft.lowering.machine.Value;
import dev.weft.targets.x86.isa.Insn;
import dev.weft.targets.x86.isa.X86Opcode;
import dev.weft.targets.x86.isa.X86Opcode.Masking;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** AVX-512's masks: a bit for each lane. */
record RegisterMasks(Code code) implements Masks {
    /** By the bytes in a lane. */
    private static final Map<Integer, List<Insn>> UPDATES = Map.of(
            1, List.of(Insn.VPADDB, Insn.VPSUBB),
            2, List.of(Insn.VPADDW, Insn.VPSUBW),
            4, List.of(Insn.VPADDD, Insn.VPSUBD, Insn.VADDPS, Insn.VSUBPS, Insn.VMULPS),
            8, List.of(Insn.VPADDQ, Insn.VPSUBQ, Insn.VADDPD, Insn.VSUBPD, Insn.VMULPD));

    private static final int NEGATED = 4;
    private static final Insn[] SIGNED = {Insn.VPCMPB, Insn.VPCMPW, Insn.VPCMPD, Insn.VPCMPQ};
    private static final Insn[] UNSIGNED = {Insn.VPCMPUB, Insn.VPCMPUW, Insn.VPCMPUD, Insn.VPCMPUQ};
    private static final Insn[] TO_VECTOR = {Insn.VPMOVM2B, Insn.VPMOVM2W, Insn.VPMOVM2D, Insn.VPMOVM2Q};

    @Override
    public Value compare(Op op, Type lane, Value a, Value b) {
        Insn insn = lane.isFloat()
                ? (lane == Type.F32 ? Insn.VCMPPS_K : Insn.VCMPPD_K)
                : Insn.forLane(lane, op == Op.ULT ? UNSIGNED : SIGNED);
        return code.to(MASK, insn, Masks.predicate(op), a, b);
    }

    @Override
    public Value select(Type lane, Value mask, Value ifTrue, Value ifFalse) {
        if (code.isZero(ifFalse)) {
            Insn move = Insn.forLane(lane, Insn.VMOVDQU8, Insn.VMOVDQU16, Insn.VMOVDQU32, Insn.VMOVDQU64);
            return code.masked(move, Masking.ZERO, ifTrue, mask);
        }
        Insn blend = Insn.forLane(lane, Insn.VPBLENDMB, Insn.VPBLENDMW, Insn.VPBLENDMD, Insn.VPBLENDMQ);
        return merged(lane, ifTrue, ifFalse, () -> mask)
                .or(() -> merged(lane, ifFalse, ifTrue, () -> combine(Op.NOT, lane, mask)))
                .orElseGet(() -> code.masked(blend, Masking.PLAIN, ifFalse, ifTrue, mask));
    }

    /** An update of a value needs no blend with that value, since the instruction can leave lanes as they were. */
    private Optional<Value> merged(Type lane, Value updated, Value old, Supplier<Value> mask) {
        return code.behind(
                        updated, UPDATES.getOrDefault(lane.bytes(), List.of()).toArray(Insn[]::new))
                .filter(update -> ((X86Opcode) update.opcode()).size() == code.size()
                        && update.operands().contains(old))
                .map(update -> code.masked(
                        ((X86Opcode) update.opcode()).insn(),
                        Masking.MERGE,
                        old,
                        update.operands().get(0),
                        update.operands().get(1),
                        mask.get()));
    }

    @Override
    public Value combine(Op op, Type lane, Value... masks) {
        if (op != Op.NOT) {
            return code.to(MASK, op == Op.AND ? Insn.KANDQ : op == Op.OR ? Insn.KORQ : Insn.KXORQ, 0, masks);
        }
        Optional<Instruction> comparison = code.behind(masks[0], SIGNED)
                .or(() -> code.behind(masks[0], UNSIGNED))
                .or(() -> code.behind(masks[0], Insn.VCMPPS_K, Insn.VCMPPD_K));
        // Not knot, which would set the bits past the last lane.
        return comparison
                .map(it -> code.add(it.form().withImmediate(it.immediate() ^ NEGATED)))
                .orElseGet(() -> combine(Op.XOR, lane, masks[0], code.maskOf(code.size() / lane.bytes(), _ -> true)));
    }

    @Override
    public Value toVector(Type lane, Value mask) {
        return code.op(Insn.forLane(lane, TO_VECTOR), mask);
    }

    @Override
    public Value fromVector(Type lane, Value vector) {
        Insn insn = Insn.forLane(lane, Insn.VPMOVB2M, Insn.VPMOVW2M, Insn.VPMOVD2M, Insn.VPMOVQ2M);
        return code.behind(vector, Insn.forLane(lane, TO_VECTOR))
                .map(it -> it.operands().getFirst())
                .orElseGet(() -> code.to(MASK, insn, 0, vector));
    }

    @Override
    public Value any(Type lane, Value mask) {
        Value folded = code.size() / lane.bytes() <= Integer.SIZE
                ? mask
                : combine(Op.OR, lane, mask, code.to(MASK, Insn.KSHIFTRQ, Integer.SIZE, mask));
        return code.to(new Shape.Scalar(Type.I32), Insn.KMOVD, 0, folded);
    }
}
