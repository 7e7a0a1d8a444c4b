package dev.weft.targets.arm.backend;

import dev.weft.lowering.ir.Op;
import dev.weft.targets.arm.isa.Condition;
import dev.weft.targets.arm.isa.Core;
import dev.weft.targets.arm.isa.Register;
import dev.weft.targets.arm.isa.Register.Bank;
import java.util.List;

/** 64-bit operations on pairs of core registers, the low word first. */
record LongArithmetic(Listing out) {

    List<Register> wordwise(Core low, Core high, List<Register> a, List<Register> b) {
        return List.of(out.compute(low, a.get(0), b.get(0)), out.compute(high, a.get(1), b.get(1)));
    }

    List<Register> multiply(List<Register> a, List<Register> b) {
        Register low = out.fresh(Bank.CORE);
        Register carry = out.fresh(Bank.CORE);
        out.add(Core.UMULL.of(low, carry, a.get(0), b.get(0)));
        Register partial = out.compute(Core.MLA, a.get(0), b.get(1), carry);
        return List.of(low, out.compute(Core.MLA, a.get(1), b.get(0), partial));
    }

    /** Sets the flags for EQ, LT or ULT. */
    void compare(Op op, List<Register> a, List<Register> b) {
        out.add(Core.CMP.of(a.get(0), b.get(0)));
        out.add(
                op == Op.EQ
                        ? Core.CMP.of(a.get(1), b.get(1)).when(Condition.EQ)
                        : Core.SBCS.of(out.fresh(Bank.CORE), a.get(1), b.get(1)));
    }

    /** By 1 to 63. The word that bits leave goes by the name of source, and the other by that of sink. */
    List<Register> shift(Op op, List<Register> value, int count) {
        boolean left = op == Op.SHL;
        Register source = value.get(left ? 0 : 1);
        Core ofSource = left ? Core.LSL_IMM : op == Op.SHR ? Core.ASR_IMM : Core.LSR_IMM;
        Register newSource;
        Register newSink;
        if (count < Integer.SIZE) {
            Register kept = out.compute(left ? Core.LSL_IMM : Core.LSR_IMM, count, value.get(left ? 1 : 0));
            Register crossing = out.compute(left ? Core.LSR_IMM : Core.LSL_IMM, Integer.SIZE - count, source);
            newSink = out.compute(Core.ORR, kept, crossing);
            newSource = out.compute(ofSource, count, source);
        } else {
            newSink = count == Integer.SIZE ? source : out.compute(ofSource, count - Integer.SIZE, source);
            newSource = op == Op.SHR ? out.compute(Core.ASR_IMM, Integer.SIZE - 1, source) : out.constant(0);
        }
        return left ? List.of(newSource, newSink) : List.of(newSink, newSource);
    }

    /** By 0 to 63. */
    List<Register> shift(Op op, List<Register> value, Register count) {
        boolean left = op == Op.SHL;
        Register source = value.get(left ? 0 : 1);
        Core ofSource = left ? Core.LSL : op == Op.SHR ? Core.ASR : Core.LSR;
        Register kept = out.compute(left ? Core.LSL : Core.LSR, value.get(left ? 1 : 0), count);
        Register rest = out.compute(Core.RSB_IMM, Integer.SIZE, count);
        Register newSink = out.compute(Core.ORR, kept, out.compute(left ? Core.LSR : Core.LSL, source, rest));
        Register excess = out.compute(Core.SUBS_IMM, Integer.SIZE, count);
        out.add(ofSource.of(newSink, source, excess).when(Condition.GE));
        Register newSource = out.compute(ofSource, source, count);
        return left ? List.of(newSource, newSink) : List.of(newSink, newSource);
    }
}
