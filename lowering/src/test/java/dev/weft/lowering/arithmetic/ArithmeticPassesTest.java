package dev.weft.lowering.arithmetic;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Space;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.stream.Body;
import dev.weft.lowering.target.Target;
import dev.weft.lowering.testing.Compiled;
import dev.weft.lowering.testing.Kernels;
import dev.weft.lowering.testing.LoopBuilder;
import dev.weft.lowering.testing.SampleTarget;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What the passes on bodies make of small expressions. Each body is first run against its loop. */
class ArithmeticPassesTest {
    @Test
    void sumOfBytesStaysInBytes() {
        assertThat(text(Kernels.pixels((a, b) -> a.apply(Op.ADD, b)))).isEqualTo("s2[0] = add.i8(s0[0].i8, s1[0].i8)");
    }

    @Test
    void carryThatIsShiftedBackInNeedsShorts() {
        assertThat(text(Kernels.pixels((a, b) -> a.apply(Op.ADD, b).apply(Op.SHR, 2)), SampleTarget.POOR))
                .isEqualTo("s2[0] = trunc.i8(ushr.i16(add.i16(zext.i16(s0[0].i8), zext.i16(s1[0].i8)), 2))");
    }

    @Test
    void arithmeticBetweenIntArraysIsNotPacked() {
        assertThat(text(Kernels.map(
                        Space.INTS, Space.INTS, (a, b) -> a.apply(Op.ADD, b).apply(Op.AND, 63))))
                .isEqualTo("s2[0] = and.i32(add.i32(s0[0].i32, s1[0].i32), 63)");
    }

    @Test
    void packingIsPureMovement() {
        assertThat(text(Kernels.map(Space.INTS, Space.SHORTS, (a, b) -> a.apply(Op.SHL, 8)
                        .apply(Op.ADD, b.apply(Op.SHR, 16).apply(Op.AND, 255)))))
                .isEqualTo("s2[0] = concat.i16(s1[0].i32.b2, s0[0].i32.b0)");
    }

    @Test
    void signedHighByteBecomesAnExtension() {
        assertThat(text(Kernels.map(
                        Space.BYTES, Space.INTS, (a, b) -> a.apply(Op.AND, 255).apply(Op.OR, b.apply(Op.SHL, 8)))))
                .isEqualTo("s2[0] = sext.i32(concat.i16(s0[0].i8, s1[0].i8))");
    }

    @Test
    void saturationIsFoundHoweverItIsSpelled() {
        List<UnaryOperator<Node>> clamps = List.of(
                x -> x.apply(Op.MIN, 32767).apply(Op.MAX, -32768),
                x -> x.apply(Op.LT, -32767)
                        .select(x.constant(-32768), x.apply(Op.LT, 32767).select(x, x.constant(32767))),
                x -> x.constant(32767).apply(Op.LT, x).select(x.constant(32767), x.apply(Op.MAX, -32768)));
        for (UnaryOperator<Node> clamp : clamps) {
            assertThat(text(Kernels.map(Space.SHORTS, Space.SHORTS, (a, b) -> clamp.apply(a.apply(Op.ADD, b)))))
                    .isEqualTo("s2[0] = sat_add.i16(s0[0].i16, s1[0].i16)");
        }
    }

    @Test
    void clampToOtherBoundsIsNoSaturation() {
        assertThat(text(Kernels.pixels((a, b) -> a.apply(Op.ADD, b).apply(Op.MIN, 254))))
                .doesNotContain("sat");
    }

    @Test
    void guardedDifferenceSaturates() {
        assertThat(text(Kernels.pixels((a, b) -> b.apply(Op.ULT, a).select(a.apply(Op.SUB, b), a.constant(0)))))
                .isEqualTo("s2[0] = usat_sub.i8(s0[0].i8, s1[0].i8)");
    }

    @Test
    void averageAndAbsoluteDifferenceAreOneOperation() {
        assertThat(text(Kernels.pixels(
                        (a, b) -> a.apply(Op.ADD, 1).apply(Op.ADD, b).apply(Op.DIV, 2))))
                .isEqualTo("s2[0] = average.i8(s0[0].i8, s1[0].i8)");
        assertThat(text(Kernels.pixels((a, b) -> a.apply(Op.LT, b).select(b.apply(Op.SUB, a), a.apply(Op.SUB, b)))))
                .isEqualTo("s2[0] = abs_diff.i8(s0[0].i8, s1[0].i8)");
    }

    @Test
    void rangeTestIsOneComparison() {
        LoopBuilder upperCase = Kernels.map(Space.BYTES, Space.BYTES, (c, _) -> c.apply(Op.LT, 'a')
                .apply(Op.NOT)
                .apply(Op.AND, c.apply(Op.LT, 'z' + 1))
                .select(c.apply(Op.SUB, 32), c));
        assertThat(text(upperCase))
                .isEqualTo("s1[0] = select.i8(lt.i8(add.i8(s0[0].i8, 31), -102), add.i8(s0[0].i8, -32), s0[0].i8)");
    }

    @Test
    void thresholdOfUnknownRangeIsComparedInBytes() {
        LoopBuilder loop = new LoopBuilder();
        Node i = loop.counter();
        LoopBuilder.Array pixels = loop.array(Space.BYTES, "pixels");
        Node above = loop.parameter(Type.I32, "level").apply(Op.LT, loop.loadUnsigned(pixels, i));
        loop.store(pixels, i, above.select(loop.constant(255), loop.constant(0)));
        assertThat(text(loop)).contains("ult.i8(").doesNotContain("zext");
    }

    @Test
    void divisionUsesTheNarrowestExactProduct() {
        assertThat(text(Kernels.pixels((a, b) -> a.apply(Op.MUL, b).apply(Op.DIV, 255))))
                .contains("umul_high.i16(");
        assertThat(text(Kernels.map(Space.INTS, Space.INTS, (a, _) -> a.apply(Op.REM, -7))))
                .contains("mul_high.i32(");
    }

    @Test
    void divisionByDataGoesThroughFloats() {
        assertThat(text(Kernels.pixels((a, b) -> a.apply(Op.DIV, b.apply(Op.OR, 1)))))
                .contains("div.f32(");
        assertThat(text(Kernels.map(Space.INTS, Space.INTS, (a, b) -> a.apply(Op.DIV, b.apply(Op.OR, 1)))))
                .contains("div.f64(");
    }

    @Test
    void largeWeightIsSharedBetweenTwoPairs() {
        LoopBuilder loop = new LoopBuilder();
        Node i = loop.counter();
        LoopBuilder.Array rgb = loop.array(Space.BYTES, "rgb");
        List<Integer> weights = List.of(77, 150, 29);
        Node sum = loop.constant(0);
        for (int band = 0; band < weights.size(); band++) {
            Node sample = loop.loadUnsigned(rgb, i.apply(Op.MUL, 3).apply(Op.ADD, band));
            sum = sum.apply(Op.ADD, sample.apply(Op.MUL, weights.get(band)));
        }
        loop.store(loop.array(Space.BYTES, "gray"), i, sum.apply(Op.SHR, 8));
        assertThat(text(loop))
                .contains("pair_madd.i16(concat.i16(s0[0].i8, s0[1].i8), " + (51 << 8 | 77) + ")")
                .contains("pair_madd.i16(concat.i16(s0[1].i8, s0[2].i8), " + (29 << 8 | 99) + ")");
    }

    @Test
    void fixedPointProductStaysInShorts() {
        assertThat(text(Kernels.map(
                        Space.SHORTS, Space.SHORTS, (a, b) -> a.apply(Op.MUL, b).apply(Op.SHR, 15))))
                .contains("mul_high.i16(")
                .doesNotContain("i32");
    }

    @ParameterizedTest
    @EnumSource(names = {"REVERSE_BITS", "BIT_COUNT", "LEADING_ZEROS", "ABS", "NEG"})
    void missingOperationIsSpelledOut(Op op) {
        Body body = Compiled.of(Kernels.map(Space.INTS, Space.INTS, (a, _) -> a.apply(op)), SampleTarget.POOR)
                .checkedBody();
        assertThat(Nodes.reachable(body.roots())).noneMatch(node -> node.is(op));
    }

    @Test
    void singleOperationInDoublesIsDoneInFloats() {
        assertThat(text(inDoubles((a, b) -> a.apply(Op.MUL, b)))).isEqualTo("s2[0] = mul.f32(s0[0].f32, s1[0].f32)");
        assertThat(text(inDoubles((a, b) -> a.apply(Op.LT, b).select(a.apply(Op.FLOOR), b))))
                .doesNotContain("f64");
    }

    @Test
    void twoOperationsInDoublesStayThere() {
        assertThat(text(inDoubles((a, b) -> a.apply(Op.MUL, b).apply(Op.ADD, a))))
                .contains("mul.f64", "add.f64");
    }

    @Test
    void onlyAPowerOfTwoHasAnExactReciprocal() {
        assertThat(text(Kernels.map(Space.FLOATS, Space.FLOATS, (a, _) -> a.apply(Op.DIV, Float.floatToIntBits(-4)))))
                .isEqualTo("s1[0] = mul.f32(s0[0].f32, -0.25)");
        assertThat(text(Kernels.map(Space.FLOATS, Space.FLOATS, (a, _) -> a.apply(Op.DIV, Float.floatToIntBits(3)))))
                .contains("div.f32");
    }

    private static LoopBuilder inDoubles(BinaryOperator<Node> f) {
        return Kernels.map(
                Space.FLOATS, Space.FLOATS, (a, b) -> f.apply(a.to(Op.CONVERT, Type.F64), b.to(Op.CONVERT, Type.F64))
                        .to(Op.CONVERT, Type.F32));
    }

    private static String text(LoopBuilder loop) {
        return text(loop, SampleTarget.RICH);
    }

    private static String text(LoopBuilder loop, Target target) {
        return Compiled.of(loop, target).text().strip();
    }
}
