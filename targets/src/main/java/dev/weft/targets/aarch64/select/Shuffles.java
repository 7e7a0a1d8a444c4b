package dev.weft.targets.aarch64.select;

import static dev.weft.targets.aarch64.isa.NeonOpcode.SIZE;

import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Bytes;
import dev.weft.lowering.machine.Instruction.Form;
import dev.weft.lowering.machine.Value;
import dev.weft.targets.aarch64.isa.Neon;
import dev.weft.targets.aarch64.isa.NeonOpcode;
import dev.weft.targets.aarch64.isa.Pipes;
import dev.weft.targets.aarch64.select.Permutes.Fixed;
import dev.weft.targets.shuffle.Pattern;
import dev.weft.targets.shuffle.Search;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntPredicate;

/**
 * Finds the cheapest way to move bytes between registers. {@code tbl} can do anything, but is slow on older cores and
 * needs a constant and consecutive registers, so trees of fixed permutes are tried against it.
 *
 * <pre>
 * a0 b0 a1 b1 ...          zip1 a, b
 * a0 0 0 0 a1 0 0 0 ...    ushll (ushll a) on a Cortex-A57, and tbl on a Neoverse N1
 * </pre>
 */
public final class Shuffles {
    static final int MAX_TABLE_REGISTERS = 4;

    private static final int MAX_REMEMBERED = 4096;

    /** What it costs to keep a constant in a register, or to have one more register in a consecutive list. */
    private static final double REGISTER = 0.4;

    private final Pipes pipes;
    private final Search<Fixed> search;

    /** The vectorizer asks for the same few patterns in every layout that it tries. */
    private final Map<Pattern, Search.Tree<Fixed>> remembered = new ConcurrentHashMap<>();

    public Shuffles(Pipes pipes) {
        this.pipes = pipes;
        this.search = new Search<>(
                Permutes.ALL,
                permute -> pipes.weight(permute.instruction().opcode(), permute.operands()),
                this::leafCost);
    }

    Value emit(Code code, Pattern pattern) {
        if (remembered.size() > MAX_REMEMBERED) {
            remembered.clear();
        }
        return remembered
                .computeIfAbsent(Pattern.of(SIZE, pattern::pick), search::cheapest)
                .emit(leaf -> leaf(code, leaf, pattern.inputs()), (fixed, operands) -> narrowingShift(
                                code, fixed.opcode(), operands)
                        .orElseGet(() -> code.op(fixed.opcode(), fixed.immediate(), operands)));
    }

    private double leafCost(Pattern pattern) {
        if (pattern.isFree()) {
            return 0;
        }
        int inputs = pattern.used().length;
        if (isMasked(pattern)) {
            // Less than a fixed permute with zeros, which needs a constant too.
            return inputs == 1 ? 1 : pipes.weight(Neon.BSL.on(Type.I8), 3) + REGISTER;
        }
        double cost = REGISTER * inputs;
        for (int done = 0; done < inputs; done += MAX_TABLE_REGISTERS) {
            int registers = Math.min(MAX_TABLE_REGISTERS, inputs - done);
            cost += done == 0
                    ? pipes.weight(Neon.TBL.on(Type.I8), registers + 1)
                    : pipes.weight(Neon.TBX.on(Type.I8), registers + 2);
        }
        return cost;
    }

    private static Value leaf(Code code, Pattern pattern, List<Value> inputs) {
        if (pattern.isFree()) {
            return pattern.used().length == 0 ? code.zero() : inputs.get(pattern.used()[0]);
        }
        return isMasked(pattern) ? masked(code, pattern, inputs) : table(code, pattern, inputs);
    }

    /** Whether the bytes of two sources stay in place, so that a constant mask can pick them. */
    private static boolean isMasked(Pattern pattern) {
        return pattern.isInPlace() && pattern.used().length + (pattern.hasZeros() ? 1 : 0) == 2;
    }

    /** Truncating the result of a short right shift is {@code shrn}. */
    private static Optional<Value> narrowingShift(Code code, NeonOpcode opcode, Value[] operands) {
        if (opcode.op() != Neon.XTN && opcode.op() != Neon.UZP1) {
            return Optional.empty();
        }
        Type lane = opcode.lane();
        return shortShift(code, operands[operands.length - 1], lane).flatMap(shift -> {
            Value wide = shift.operands().getFirst();
            NeonOpcode shrn = Neon.SHRN.on(lane);
            if (operands.length == 1) {
                return Optional.of(code.op(shrn, shift.immediate(), wide));
            }
            Optional<Value> low = opcode.op() == Neon.XTN
                    ? Optional.of(operands[0])
                    : narrowingShift(code, Neon.XTN.on(lane), new Value[] {operands[0]});
            return low.map(value -> code.op(shrn.withQ(true), shift.immediate(), value, wide));
        });
    }

    private static Optional<Form> shortShift(Code code, Value value, Type narrow) {
        return code.behind(value, Type.integer(2 * narrow.bytes()), Neon.USHR, Neon.SSHR)
                .filter(shift -> shift.immediate() <= narrow.bits());
    }

    private static Value masked(Code code, Pattern pattern, List<Value> inputs) {
        List<Integer> used = used(pattern);
        IntPredicate isFirst = at -> pattern.input(at) == used.getFirst();
        Value mask = code.constant(Bytes.of(SIZE, Type.I8, at -> isFirst.test(at) ? -1 : 0));
        Value first = inputs.get(used.getFirst());
        return used.size() == 1
                ? code.bitwise(Neon.AND, first, mask)
                : code.bitwise(Neon.BSL, mask, first, inputs.get(used.getLast()));
    }

    /** An index out of range gives zero in {@code tbl}, and leaves the byte alone in {@code tbx}. */
    private static Value table(Code code, Pattern pattern, List<Value> inputs) {
        List<Integer> used = used(pattern);
        Value result = code.zero();
        for (int done = 0; done < used.size(); done += MAX_TABLE_REGISTERS) {
            List<Integer> part = used.subList(done, Math.min(used.size(), done + MAX_TABLE_REGISTERS));
            Value indices = code.constant(Bytes.of(SIZE, Type.I8, at -> {
                int register = part.indexOf(pattern.input(at));
                return register < 0 ? -1 : register * SIZE + pattern.index(at);
            }));
            result = lookUp(code, result, part.stream().map(inputs::get).toList(), indices);
        }
        return result;
    }

    /** The bytes of up to four registers, or of {@code otherwise} where an index is past them. */
    static Value lookUp(Code code, Value otherwise, List<Value> table, Value indices) {
        boolean keeps = !Code.isZero(otherwise);
        List<Value> operands = new ArrayList<>(keeps ? List.of(otherwise) : List.of());
        operands.addAll(table);
        operands.add(indices);
        return code.bitwise(keeps ? Neon.TBX : Neon.TBL, operands.toArray(Value[]::new));
    }

    private static List<Integer> used(Pattern pattern) {
        return Arrays.stream(pattern.used()).boxed().toList();
    }
}
