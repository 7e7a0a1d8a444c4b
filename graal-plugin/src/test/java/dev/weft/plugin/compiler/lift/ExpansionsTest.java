package dev.weft.plugin.compiler.lift;

import static java.lang.Float.floatToRawIntBits;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.lowering.ir.Graph;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The oracle is the JDK method that each expansion stands for. */
class ExpansionsTest {
    private final Graph graph = new Graph();

    @ParameterizedTest
    @ValueSource(
            floats = {
                0f,
                -0f,
                0.49999997f,
                0.5f,
                -0.5f,
                -0.50000006f,
                -1e-10f,
                2.5f,
                -2.5f,
                8388609f,
                3e9f,
                -3e9f,
                Float.NaN,
                Float.NEGATIVE_INFINITY,
                Float.MIN_VALUE
            })
    void floatsAtTheirEdges(float value) {
        Node x = unknown(Type.F32, 0);
        int bits = floatToRawIntBits(value);
        assertThat(Evaluation.of(Expansions.roundHalfUp(x).to(Op.CONVERT, Type.I32), bits))
                .isEqualTo(Math.round(value));
        assertThat(Evaluation.of(Expansions.signum(x), bits)).isEqualTo(floatToRawIntBits(Math.signum(value)));
        assertThat(Evaluation.of(Expansions.copySign(Expansions.real(x, 3), x), bits))
                .isEqualTo(floatToRawIntBits(Math.copySign(3f, value)));
    }

    @Property(tries = 200, seed = "1")
    void bitTricks(@ForAll long value) {
        Node x = unknown(Type.I64, 0);
        assertThat(Evaluation.of(Expansions.trailingZeros(x), value)).isEqualTo(Long.numberOfTrailingZeros(value));
        assertThat(Evaluation.of(Expansions.reverseBytes(x), value)).isEqualTo(Long.reverseBytes(value));
    }

    @Property(tries = 200, seed = "2")
    void overflowTests(@ForAll int a, @ForAll int b) {
        Node x = unknown(Type.I32, 0);
        Node y = unknown(Type.I32, 1);
        long sum = (long) a + b;
        long product = (long) a * b;
        assertThat(Evaluation.of(Expansions.sumOverflows(x, y), a, b) == 1).isEqualTo(sum != (int) sum);
        assertThat(Evaluation.of(Expansions.productOverflows(x, y), a, b) == 1).isEqualTo(product != (int) product);
    }

    @Property(tries = 200, seed = "3")
    void theLowHalfOfAnOffset(@ForAll long base, @ForAll int index) {
        Node offset =
                unknown(Type.I32, 1).to(Op.SEXT, Type.I64).apply(Op.SHL, 2).apply(Op.ADD, unknown(Type.I64, 0));
        long expected = (int) (base + 4L * index);
        assertThat(Evaluation.of(Expansions.lowHalf(offset), base, index)).isEqualTo(expected);
    }

    private Node unknown(Type type, int number) {
        return graph.leaf(Op.CARRIED, type, number);
    }
}
