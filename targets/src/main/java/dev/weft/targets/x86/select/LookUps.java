package dev.weft.targets.x86.select;

import static dev.weft.targets.shuffle.Pattern.BLOCK;

import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Value;
import dev.weft.lowering.target.Source;
import dev.weft.targets.x86.isa.Insn;
import dev.weft.targets.x86.isa.X86Opcode.Masking;
import java.util.List;
import java.util.stream.IntStream;

/** Byte tables held in registers. */
record LookUps(Code code, Logic logic, Shuffles shuffles) {
    /** A byte shuffle gives zero for an index with this bit. */
    private static final int HIGH_BIT = 128;

    Value lookUp(Value index, List<Value> table, int entries) {
        if (code.evex() && entries > BLOCK) {
            return permute(index, table);
        }
        if (entries <= HIGH_BIT) {
            return byBlocks(index, table, 0, entries);
        }
        Value low = logic.apply(Op.AND, index, code.splat(Type.I8, HIGH_BIT - 1));
        return code.op(
                Insn.VPBLENDVB, byBlocks(low, table, 0, HIGH_BIT), byBlocks(low, table, HIGH_BIT, entries), index);
    }

    private Value permute(Value index, List<Value> table) {
        if (table.size() == 1) {
            return code.op(Insn.VPERMB, index, table.getFirst());
        }
        if (table.size() == 2) {
            return code.op(Insn.VPERMI2B, index, table.get(0), table.get(1));
        }
        int split = Integer.highestOneBit(table.size() - 1);
        Value inUpperPart =
                code.to(Code.MASK, Insn.VPTESTMB, 0, index, code.splat(Type.I8, (long) split * code.size()));
        return code.masked(
                Insn.VPBLENDMB,
                Masking.PLAIN,
                permute(index, table.subList(0, split)),
                permute(index, table.subList(split, table.size())),
                inUpperPart);
    }

    /**
     * Each block of 16 entries answers for its own indices and all later ones, and holds its entries XOR the previous
     * block's. The XOR of the answers is then the entry.
     */
    private Value byBlocks(Value index, List<Value> table, int from, int to) {
        Value result = code.op(Insn.VPSHUFB, block(table, from), index);
        Value rest = index;
        for (int start = from + BLOCK; start < to; start += BLOCK) {
            rest = code.op(Insn.VPSUBB, rest, code.splat(Type.I8, BLOCK));
            Value change = logic.apply(Op.XOR, block(table, start), block(table, start - BLOCK));
            result = logic.apply(Op.XOR, result, code.op(Insn.VPSHUFB, change, rest));
        }
        return result;
    }

    private Value block(List<Value> table, int start) {
        Value register = table.get(start / code.size());
        return shuffles.shuffle(IntStream.range(0, code.size())
                .<Source>mapToObj(at -> new Source.Register(register, start % code.size() + at % BLOCK))
                .toList());
    }
}
