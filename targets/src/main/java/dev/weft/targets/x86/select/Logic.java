package dev.weft.targets.x86.select;

import dev.weft.lowering.ir.Arithmetic;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Bytes;
import dev.weft.lowering.machine.Instruction;
import dev.weft.lowering.machine.Value;
import dev.weft.targets.x86.isa.Insn;
import dev.weft.targets.x86.isa.X86Opcode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Bitwise operations. With AVX-512, any two of them on three values are one {@code vpternlog}. */
record Logic(Code code) {
    /** The truth table of each of vpternlog's operands. */
    private static final List<Integer> OPERAND_TABLES = List.of(0xF0, 0xCC, 0xAA);

    Value not(Value value) {
        return inverseOf(value).orElseGet(() -> apply(Op.XOR, value, code.splat(Type.I8, -1)));
    }

    Optional<Value> inverseOf(Value value) {
        return code.behind(value, Insn.VPXOR)
                .filter(xor -> code.isSplat(xor.operands().get(1), Type.I8, -1))
                .map(xor -> xor.operands().get(0));
    }

    /** AND, OR or XOR. */
    Value apply(Op op, Value a, Value b) {
        Optional<Bytes> left = code.constantOf(a);
        Optional<Bytes> right = code.constantOf(b);
        if (left.isPresent() && right.isPresent()) {
            return code.constant(
                    Type.I64,
                    i -> evaluate(op, left.get().lane(Type.I64, i), right.get().lane(Type.I64, i)));
        }
        if (left.isPresent()) {
            return apply(op, b, a);
        }
        if (op != Op.AND && code.isZero(b)) {
            return a;
        }
        return combined(op, a, b)
                .or(() -> combined(op, b, a))
                .orElseGet(() -> code.op(op == Op.AND ? Insn.VPAND : op == Op.OR ? Insn.VPOR : Insn.VPXOR, a, b));
    }

    private Optional<Value> combined(Op op, Value inner, Value other) {
        if (!code.evex()) {
            return inverseOf(inner).filter(_ -> op == Op.AND).map(plain -> code.op(Insn.VPANDN, plain, other));
        }
        // An invariant operation is hoisted, and so free already.
        return code.behind(inner, Insn.VPAND, Insn.VPOR, Insn.VPXOR)
                .filter(_ -> !code.kernel().isInvariant(inner) || code.kernel().isInvariant(other))
                .map(first -> ternary(op, first, other));
    }

    private Value ternary(Op op, Instruction first, Value other) {
        Insn insn = ((X86Opcode) first.opcode()).insn();
        Op firstOp = insn == Insn.VPAND ? Op.AND : insn == Insn.VPOR ? Op.OR : Op.XOR;
        List<Value> leaves = List.of(first.operands().get(0), first.operands().get(1), other);
        // The first operand is overwritten, so it had better be one that dies here. The last can be read from memory.
        List<Value> operands = new ArrayList<>(leaves);
        operands.sort(Comparator.comparing(code.kernel()::isInvariant).thenComparing(this::isLoadOrConstant));
        operands.subList(1, 3).sort(Comparator.comparing(this::isLoad));
        long[] tables = leaves.stream()
                .mapToLong(leaf -> OPERAND_TABLES.get(operands.indexOf(leaf)))
                .toArray();
        long table = evaluate(op, evaluate(firstOp, tables[0], tables[1]), tables[2]);
        return code.op(Insn.VPTERNLOGD, table, operands.toArray(Value[]::new));
    }

    private boolean isLoadOrConstant(Value value) {
        return isLoad(value) || code.constantOf(value).isPresent();
    }

    private boolean isLoad(Value value) {
        return code.behind(value, Insn.VMOVDQU).map(Instruction::address).isPresent();
    }

    private static long evaluate(Op op, long a, long b) {
        return Arithmetic.evaluate(op, Type.I64, Type.I64, new long[] {a, b}, 0);
    }
}
