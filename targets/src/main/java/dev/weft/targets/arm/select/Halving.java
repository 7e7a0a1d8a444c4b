package dev.weft.targets.arm.select;

import dev.weft.lowering.machine.Value;
import dev.weft.targets.arm.isa.Simd;
import dev.weft.targets.arm.select.Selector.Made;
import java.util.List;
import java.util.Optional;

/**
 * Finds half a sum or difference, in the forms that keep it inside its lane.
 *
 * <pre>
 * (x &amp; y) + ((x ^ y) >> 1)          =>    vhadd x, y
 * (x | y) - ((x ^ y) >> 1)          =>    vrhadd x, y
 * ((x ^ y) >> 1) - ((x ^ y) &amp; y)    =>    vhsub x, y
 * </pre>
 *
 * @param size of a lane, in bytes
 */
record Halving(Selector selector, int size) {
    /** The value {@code (x ^ y) >> 1}. */
    private record Half(Value differing, Value x, Value y, boolean signed) {}

    Optional<Value> sum(Value a, Value b) {
        return mean(a, Simd.VAND, b, Simd.VHADD_S, Simd.VHADD_U)
                .or(() -> mean(b, Simd.VAND, a, Simd.VHADD_S, Simd.VHADD_U));
    }

    Optional<Value> difference(Value a, Value b) {
        return mean(a, Simd.VORR, b, Simd.VRHADD_S, Simd.VRHADD_U).or(() -> half(a).flatMap(
                        half -> less(half, half.x, half.y, b).or(() -> less(half, half.y, half.x, b))));
    }

    private Optional<Value> mean(Value whole, Simd combination, Value halved, Simd signed, Simd unsigned) {
        return half(halved)
                .filter(half -> combines(whole, combination, half.x, half.y))
                .map(half -> selector.op((half.signed ? signed : unsigned).on(size), half.x, half.y));
    }

    private Optional<Value> less(Half half, Value from, Value taken, Value borrows) {
        return combines(borrows, Simd.VAND, half.differing, taken)
                ? Optional.of(selector.op((half.signed ? Simd.VHSUB_S : Simd.VHSUB_U).on(size), from, taken))
                : Optional.empty();
    }

    private Optional<Half> half(Value value) {
        return Selector.madeBy(value, Simd.VSHR_S, size)
                .or(() -> Selector.madeBy(value, Simd.VSHR_U, size))
                .filter(shift -> shift.insn().immediate() == 1)
                .flatMap(shift -> Selector.madeBy(shift.input(0), Simd.VEOR, 1)
                        .map(xor -> new Half(
                                shift.input(0),
                                xor.input(0),
                                xor.input(1),
                                shift.insn().encoding() == Simd.VSHR_S)));
    }

    private static boolean combines(Value value, Simd combination, Value x, Value y) {
        return Selector.madeBy(value, combination, 1)
                .map(Made::inputs)
                .filter(inputs -> inputs.equals(List.of(x, y)) || inputs.equals(List.of(y, x)))
                .isPresent();
    }
}
