package dev.weft.targets.arm.select;

import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Value;
import dev.weft.lowering.target.Source;
import dev.weft.targets.arm.isa.Insn;
import dev.weft.targets.arm.isa.Simd;
import dev.weft.targets.shuffle.Pattern;
import dev.weft.targets.shuffle.Permute;
import dev.weft.targets.shuffle.Search;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Builds a register from the bytes of others. A table lists what single instructions can do. */
abstract class Shuffles {
    static final int SIZE = Selector.SIZE;
    static final int ZERO = Pattern.ZERO;
    static final int UNKNOWN = Pattern.ANY;

    final Selector selector;
    private final List<Permute<BinaryOperator<Value>>> table = new ArrayList<>();

    /** @param widestShift the widest lanes that can be shifted */
    Shuffles(Selector selector, int widestShift) {
        this.selector = selector;
        for (Simd reversal : List.of(Simd.VREV16, Simd.VREV32, Simd.VREV64)) {
            int span = 2 * reversal.format().sizes().getLast();
            for (int size : reversal.format().sizes()) {
                know(i -> i ^ (span - size), (a, _) -> selector.op(reversal.on(size), a));
            }
        }
        for (int lane = 2; lane <= widestShift; lane *= 2) {
            for (int bytes = 1; bytes < lane; bytes++) {
                knowShifts(lane, bytes);
            }
        }
    }

    private void knowShifts(int lane, int bytes) {
        long bits = 8L * bytes;
        know(
                i -> i % lane < bytes ? ZERO : i - bytes,
                (a, _) -> selector.op(Simd.VSHL.on(lane).with(bits), a));
        know(
                i -> i % lane + bytes < lane ? i + bytes : ZERO,
                (a, _) -> selector.op(Simd.VSHR_U.on(lane).with(bits), a));
        know(
                i -> i % lane < bytes ? i : SIZE + i - bytes,
                (a, b) -> selector.op(Simd.VSLI.on(lane).with(bits), a, b));
        know(
                i -> i % lane + bytes < lane ? SIZE + i + bytes : i,
                (a, b) -> selector.op(Simd.VSRI.on(lane).with(bits), a, b));
    }

    /** @param origin for each byte of the result, its index in the two operands side by side, or ZERO or UNKNOWN */
    final void know(IntUnaryOperator origin, BinaryOperator<Value> emit) {
        table.add(new Permute<>(emit, 2, at -> {
            int from = origin.applyAsInt(at);
            return from < 0 ? from : from / SIZE * Pattern.INPUT + from % SIZE;
        }));
    }

    /** For any bytes at all. */
    abstract Value general(List<Source> bytes);

    final Value shuffle(List<Source> bytes) {
        return cheap(bytes).orElseGet(() -> general(bytes));
    }

    /** With about one instruction for each source, if that is possible. */
    Optional<Value> cheap(List<Source> bytes) {
        if (Pattern.registers(bytes).isEmpty()) {
            return Optional.of(selector.splat(Type.I8, 0));
        }
        return fromTable(bytes)
                .or(() -> fromTable(withoutZeros(bytes)).map(value -> zeroed(value, bytes)))
                .or(() -> insertions(bytes));
    }

    /** A register of zeros is no operand: a mask afterwards does as well. */
    private Optional<Value> fromTable(List<Source> bytes) {
        Pattern pattern = Pattern.of(bytes);
        return Search.among(table, leaf -> leaf.isFree() && !leaf.hasZeros())
                .single(pattern)
                .map(tree -> tree.emit(
                        leaf -> pattern.inputs()
                                .get(Arrays.stream(leaf.used()).findFirst().orElse(0)),
                        (emit, operands) -> emit.apply(operands[0], operands[1])));
    }

    /** Packs fields into words from the bottom up, as for a pixel whose channels were computed in 32-bit lanes. */
    private Optional<Value> insertions(List<Source> bytes) {
        int word = Integer.BYTES;
        for (int start = 1; start < word; start++) {
            int shift = start;
            Pattern top = Pattern.of(only(bytes, i -> i % word >= shift));
            List<Value> inserted = top.inputs();
            if (inserted.size() == 1 && !top.hasZeros() && top.all(i -> top.index(i) == i - shift)) {
                Insn insert = Simd.VSLI.on(word).with(8L * shift);
                return cheap(only(bytes, i -> i % word < shift))
                        .map(rest -> selector.op(insert, rest, inserted.getFirst()));
            }
        }
        return Optional.empty();
    }

    /** A value with zeros wherever the sources have them. */
    final Value zeroed(Value value, List<Source> bytes) {
        return bytes.contains(Source.ZERO)
                ? selector.op(
                        Simd.VAND, value, selector.byteMask(i -> !bytes.get(i).equals(Source.ZERO)))
                : value;
    }

    /** The chosen bytes, and ANY in place of the others. */
    static List<Source> only(List<Source> bytes, IntPredicate chosen) {
        return IntStream.range(0, SIZE)
                .mapToObj(i -> i < bytes.size() && chosen.test(i) ? bytes.get(i) : Source.ANY)
                .toList();
    }

    static List<Source> withoutZeros(List<Source> bytes) {
        return only(bytes, i -> !bytes.get(i).equals(Source.ZERO));
    }

    /** The bytes of a value that an index function picks. A negative index is a zero. */
    static List<Source> picked(Value value, IntUnaryOperator index) {
        return IntStream.range(0, SIZE)
                .map(index)
                .mapToObj(at -> at < 0 ? Source.ZERO : new Source.Register(value, at))
                .toList();
    }
}
