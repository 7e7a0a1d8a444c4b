package dev.weft.targets.arm.select;

import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Bytes;
import dev.weft.lowering.machine.Value;
import dev.weft.lowering.target.Source;
import dev.weft.targets.arm.isa.Neon;
import dev.weft.targets.arm.isa.Operand;
import dev.weft.targets.arm.isa.Pseudo;
import dev.weft.targets.arm.isa.Register;
import dev.weft.targets.arm.isa.Simd;
import dev.weft.targets.shuffle.Pattern;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** NEON's permutations, and {@code vtbl} for the rest. */
final class NeonShuffles extends Shuffles {
    static final int HALF = SIZE / 2;

    /** A look-up gives zero for this index, or with {@code vtbx} leaves the byte alone. */
    private static final int NOT_IN_TABLE = 255;

    NeonShuffles(Selector selector) {
        super(selector, Long.BYTES);
        for (int size : List.of(1, 2, 4)) {
            know(i -> i < HALF ? i / size * 2 * size + i % size : UNKNOWN, (a, _) -> narrowed(size, a));
            for (int half : List.of(0, 1)) {
                knowHalf(size, half);
            }
        }
        for (int start : IntStream.range(1, SIZE).toArray()) {
            know(i -> i + start, (a, b) -> selector.op(Neon.VEXT.of().with(start), a, b));
        }
    }

    private void knowHalf(int size, int half) {
        know(
                i -> i / size % 2 == 0 ? half * HALF + i / (2 * size) * size + i % size : ZERO,
                (a, _) -> selector.onParts(Neon.VMOVL_U.on(size), List.of(0, half), a));
        know(
                i -> i / size % 2 * SIZE + half * HALF + i / (2 * size) * size + i % size,
                (a, b) -> selector.add(Neon.VZIP.on(size), a, b).output(half));
        know(i -> (i / size * 2 + half) * size + i % size, (a, b) -> selector.add(Neon.VUZP.on(size), a, b)
                .output(half));
        know(
                i -> i / size % 2 * SIZE + (i / (2 * size) * 2 + half) * size + i % size,
                (a, b) -> selector.add(Neon.VTRN.on(size), a, b).output(half));
    }

    private Value narrowed(int size, Value wide) {
        return Selector.madeBy(wide, Simd.VSHR_U, 2 * size)
                .or(() -> Selector.madeBy(wide, Simd.VSHR_S, 2 * size))
                .filter(shift -> shift.insn().immediate() <= 8L * size)
                .map(shift -> selector.op(Neon.VSHRN.on(size).with(shift.insn().immediate()), shift.input(0)))
                .orElseGet(() -> selector.op(Neon.VMOVN.on(size), wide));
    }

    @Override
    Value general(List<Source> bytes) {
        List<List<Value>> tables =
                List.of(Pattern.registers(bytes.subList(0, HALF)), Pattern.registers(bytes.subList(HALF, SIZE)));
        if (Pattern.registers(bytes).size() <= 2) {
            tables = List.of(Pattern.registers(bytes), Pattern.registers(bytes));
        }
        Value result = null;
        for (int half = 0; half < 2; half++) {
            List<Source> own = bytes.subList(half * HALF, (half + 1) * HALF);
            if (half == 1 && own.stream().allMatch(Source.ANY::equals)) {
                break;
            }
            List<Value> table =
                    tables.get(half).isEmpty() ? Pattern.registers(bytes).subList(0, 1) : tables.get(half);
            for (int first = 0; first < table.size(); first += 2) {
                List<Value> pair = table.subList(first, Math.min(first + 2, table.size()));
                result = lookUpHalf(result, half, first > 0, pair, indices(bytes, tables, first));
            }
        }
        return Objects.requireNonNull(result);
    }

    /** Into the two registers of each half's table from {@code first} on. */
    private Value indices(List<Source> bytes, List<List<Value>> tables, int first) {
        return selector.constant(Bytes.of(SIZE, Type.I8, i -> {
            if (bytes.get(i) instanceof Source.Register(Value value, int index)) {
                int position = tables.get(i / HALF).indexOf(value) - first;
                return position == 0 || position == 1 ? (long) position * SIZE + index : NOT_IN_TABLE;
            }
            return NOT_IN_TABLE;
        }));
    }

    Value lookUp(Value index, List<Value> table) {
        Value result = null;
        Value rebased = index;
        for (int first = 0; first < table.size(); first += 2) {
            List<Value> pair = table.subList(first, Math.min(first + 2, table.size()));
            for (int half = 0; half < 2; half++) {
                result = lookUpHalf(result, half, first > 0, pair, rebased);
            }
            rebased = selector.op(Simd.VSUB.on(1), rebased, selector.splat(Type.I8, 2L * SIZE));
        }
        return Objects.requireNonNull(result);
    }

    /** @param adds whether bytes that are not in this table stay as they are in {@code previous} */
    private Value lookUpHalf(@Nullable Value previous, int half, boolean adds, List<Value> table, Value index) {
        Draft draft = new Draft();
        Register result = draft.vectorOutput();
        if (previous != null) {
            draft.add(Pseudo.copy(result, draft.operand(previous)));
        }
        List<Operand> operands = new ArrayList<>(List.of(result.part(half)));
        operands.addAll(table.size() == 1 ? List.of(draft.operand(table.getFirst())) : draft.listOf(table));
        operands.add(draft.operand(index).part(half));
        Neon lookUp = table.size() == 1 ? (adds ? Neon.VTBX_1 : Neon.VTBL_1) : (adds ? Neon.VTBX_2 : Neon.VTBL_2);
        draft.add(lookUp.of().withOperands(operands));
        return selector.value(draft);
    }
}
