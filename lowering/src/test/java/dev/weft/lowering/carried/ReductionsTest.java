package dev.weft.lowering.carried;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.lowering.carried.Result.Polynomial;
import dev.weft.lowering.carried.Result.Recurrence;
import dev.weft.lowering.carried.Result.Reduction;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Rounding;
import dev.weft.lowering.ir.Space;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.plan.Plan;
import dev.weft.lowering.stream.Body;
import dev.weft.lowering.stream.BodyPrinter;
import dev.weft.lowering.testing.Compiled;
import dev.weft.lowering.testing.Kernels;
import dev.weft.lowering.testing.LoopBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ReductionsTest {
    @Test
    void countIsASumOfBytes() {
        LoopBuilder count =
                Kernels.fold(Space.BYTES, Type.I32, (n, x) -> x.apply(Op.LT, 0).select(n.apply(Op.ADD, 1), n));
        assertThat(Compiled.of(count).text()).isEqualTo("add of zext.i32(select.i8(lt.i8(s0[0].i8, 0), 1, 0))\n");
    }

    @Test
    void comparisonWithTheAccumulatorIsAMaximum() {
        assertThat(Compiled.of(Kernels.fold(Space.SHORTS, Type.I32, (m, x) -> m.apply(Op.LT, x)
                                .select(x, m)))
                        .text())
                .isEqualTo("max of sext.i32(s0[0].i16)\n");
    }

    @Test
    void longSumKeepsItsNarrowTerm() {
        assertThat(Compiled.of(Kernels.fold(
                                Space.INTS, Type.I64, (sum, x) -> sum.apply(Op.ADD, x.to(Op.SEXT, Type.I64))))
                        .text())
                .isEqualTo("add of sext.i64(s0[0].i32)\n");
    }

    @Test
    void checksumIsCutDownOnceAtTheEnd() {
        assertThat(resultOf(Kernels.fold(
                        Space.BYTES, Type.I32, (sum, x) -> sum.apply(Op.ADD, x).apply(Op.AND, 0xFFFF))))
                .isInstanceOf(Reduction.class);
    }

    @Test
    void hashIsAPolynomial() {
        assertThat(resultOf(Kernels.fold(Space.BYTES, Type.I32, (hash, x) -> hash.apply(Op.MUL, 31)
                        .apply(Op.ADD, x))))
                .isInstanceOf(Polynomial.class);
    }

    @Test
    void aRemainderInEachIterationIsTakenOnceOfALongSum() {
        Result sum = resultOf(Kernels.fold(
                Space.CHARS, Type.I32, (total, x) -> total.apply(Op.ADD, x).apply(Op.REM, 65521)));
        assertThat(sum).isInstanceOf(Polynomial.class);
        assertThat(sum.type()).isEqualTo(Type.I64);
        assertThat(Plan.STRIP)
                .as("the iterations for which that long is shown to suffice")
                .isLessThanOrEqualTo(Remainders.MOST_ITERATIONS);
    }

    @Test
    void aRemainderOfWhatMayOverflowStaysInOrder() {
        assertThat(resultOf(Kernels.fold(Space.CHARS, Type.I32, (total, x) -> total.apply(Op.ADD, x)
                        .apply(Op.REM, Integer.MAX_VALUE - 9))))
                .isInstanceOf(Recurrence.class);
    }

    @ParameterizedTest
    @EnumSource
    void floatSumNeedsTheFreedomToReorder(Rounding rounding) {
        Class<?> expected = rounding == Rounding.REORDER ? Reduction.class : Recurrence.class;
        assertThat(unchecked(
                        Kernels.fold(Space.FLOATS, Type.F32, (sum, x) -> Kernels.rounded(rounding, Op.ADD, sum, x))))
                .isInstanceOf(expected);
        assertThat(unchecked(
                        Kernels.fold(Space.FLOATS, Type.F32, (sum, x) -> Kernels.rounded(rounding, Op.FMA, x, x, sum))))
                .isInstanceOf(expected);
    }

    @Test
    void floatPeakLeavesNaNAndNegativeZeroToTheScalarLoop() {
        Body body = Compiled.of(Kernels.fold(
                        Space.FLOATS, Type.F32, (m, x) -> m.apply(Op.LT, x).select(x, m)))
                .checkedBody();
        assertThat(BodyPrinter.print(body)).contains("leave unless eq.f32(", "-2147483648", "max of s0[0].f32");
    }

    @Test
    void lastMatchIsAMaximumOfIterations() {
        LoopBuilder loop = new LoopBuilder();
        Node i = loop.counter();
        LoopBuilder.Variable last = loop.variable("last", loop.constant(-1));
        loop.when(loop.load(loop.array(Space.INTS, "a"), i).apply(Op.LT, 0), () -> last.set(i));
        assertThat(Compiled.of(loop).text()).isEqualTo("max of select.i32(lt.i32(s0[0].i32, 0), iteration, -1)\n");
    }

    private static Result resultOf(LoopBuilder loop) {
        return Compiled.of(loop).checkedBody().results().getFirst();
    }

    /** A reordered sum need not agree with the loop. */
    private static Result unchecked(LoopBuilder loop) {
        return Compiled.of(loop).bodies().getFirst().results().getFirst();
    }
}
