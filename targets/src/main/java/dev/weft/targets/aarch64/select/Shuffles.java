package dev.weft.targets.aarch64.select;

import static dev.weft.targets.aarch64.isa.NeonOpcode.SIZE;

import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Bytes;
import dev.weft.lowering.machine.Instruction.Form;
import dev.weft.lowering.machine.Value;
import dev.weft.targets.aarch64.isa.Neon;
import dev.weft.targets.aarch64.isa.NeonOpcode;
import dev.weft.targets.aarch64.isa.Pipes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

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

    private sealed interface Recipe {
        double cost();
    }

    private record Free(Pattern pattern, double cost) implements Recipe {}

    private record Fixed(Permute permute, List<Recipe> operands, double cost) implements Recipe {}

    /** The bytes stay in place, so a constant mask can pick them. */
    private record Masked(Pattern pattern, double cost) implements Recipe {}

    private record Table(Pattern pattern, double cost) implements Recipe {}

    private final Pipes pipes;
    private final double[] weights;

    /** The vectorizer asks for the same few patterns in every layout that it tries. */
    private final Map<Pattern, Recipe> remembered = new ConcurrentHashMap<>();

    public Shuffles(Pipes pipes) {
        this.pipes = pipes;
        weights = Permute.ALL.stream()
                .mapToDouble(permute -> pipes.weight(permute.opcode(), permute.operands()))
                .toArray();
    }

    Value emit(Code code, Pattern pattern, List<Value> inputs) {
        if (remembered.size() > MAX_REMEMBERED) {
            remembered.clear();
        }
        return build(code, remembered.computeIfAbsent(pattern, this::cheapest), inputs);
    }

    /** A permute of two single instructions, if that beats one. */
    private Recipe cheapest(Pattern pattern) {
        Recipe best = single(pattern);
        for (int i = 0; i < weights.length; i++) {
            if (weights[i] + 1 < best.cost()) {
                best = endingIn(i, pattern, best);
            }
        }
        return best;
    }

    private Recipe single(Pattern pattern) {
        if (pattern.isFree()) {
            return new Free(pattern, 0);
        }
        Recipe best = withConstant(pattern);
        for (int i = 0; i < weights.length; i++) {
            if (weights[i] < best.cost() && Permute.ALL.get(i).gives(pattern)) {
                best = endingIn(i, pattern, best);
            }
        }
        return best;
    }

    /** A recipe whose last instruction is a given permute, if there is one that beats the best so far. */
    private Recipe endingIn(int index, Pattern pattern, Recipe best) {
        Permute permute = Permute.ALL.get(index);
        List<Recipe> operands = new ArrayList<>();
        double cost = weights[index];
        for (Pattern needed : permute.operandsFor(pattern)) {
            if (!needed.isFree() && cost + 1 >= best.cost()) {
                return best;
            }
            operands.add(single(needed));
            cost += operands.getLast().cost();
        }
        return !operands.isEmpty() && cost < best.cost() ? new Fixed(permute, operands, cost) : best;
    }

    private Recipe withConstant(Pattern pattern) {
        int inputs = Integer.bitCount(pattern.inputs());
        if (pattern.isInPlace() && inputs + (pattern.hasZeros() ? 1 : 0) == 2) {
            // Less than a fixed permute with zeros, which needs a constant too.
            return new Masked(pattern, inputs == 1 ? 1 : pipes.weight(Neon.BSL.on(Type.I8), 3) + REGISTER);
        }
        double cost = REGISTER * inputs;
        for (int done = 0; done < inputs; done += MAX_TABLE_REGISTERS) {
            int registers = Math.min(MAX_TABLE_REGISTERS, inputs - done);
            cost += done == 0
                    ? pipes.weight(Neon.TBL.on(Type.I8), registers + 1)
                    : pipes.weight(Neon.TBX.on(Type.I8), registers + 2);
        }
        return new Table(pattern, cost);
    }

    private static Value build(Code code, Recipe recipe, List<Value> inputs) {
        return switch (recipe) {
            case Free free ->
                free.pattern().inputs() == 0
                        ? code.zero()
                        : inputs.get(used(free.pattern()).getFirst());
            case Masked masked -> masked(code, masked.pattern(), inputs);
            case Table table -> table(code, table.pattern(), inputs);
            case Fixed fixed -> {
                Permute permute = fixed.permute();
                Value[] operands = fixed.operands().stream()
                        .map(operand -> build(code, operand, inputs))
                        .toArray(Value[]::new);
                yield narrowingShift(code, permute.opcode(), operands)
                        .orElseGet(() -> code.op(permute.opcode(), permute.immediate(), operands));
            }
        };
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
        IntPredicate isFirst = at -> pattern.at(at) == used.getFirst() * SIZE + at;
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
                int register = part.indexOf(Math.floorDiv(pattern.at(at), SIZE));
                return register < 0 ? -1 : register * SIZE + pattern.at(at) % SIZE;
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
        return IntStream.range(0, SIZE)
                .filter(input -> (pattern.inputs() >> input & 1) != 0)
                .boxed()
                .toList();
    }
}
