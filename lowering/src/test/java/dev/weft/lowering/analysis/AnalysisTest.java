package dev.weft.lowering.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.testing.Inputs;
import dev.weft.lowering.testing.LoopBuilder;
import dev.weft.lowering.testing.RandomExpressions;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AnalysisTest {
    private final LoopBuilder loop = new LoopBuilder();
    private final Node x = loop.parameter(Type.I32, "x");

    @Test
    void spellingsOfAnIndexHaveOneLinearForm() {
        Linear expected = Linear.of(x.apply(Op.ADD, 1).apply(Op.MUL, 3));
        assertThat(Linear.of(x.apply(Op.SHL, 1)
                        .apply(Op.OR, 1)
                        .apply(Op.SUB, x.apply(Op.NOT))
                        .apply(Op.ADD, 1)))
                .isEqualTo(expected);
        assertThat(Linear.of(x.apply(Op.MUL, 3).apply(Op.OR, 3))).isNotEqualTo(expected);
    }

    @Test
    void everyValueLiesInItsRange() {
        Random random = new Random(1);
        List<Node> leaves = List.of(x, x.apply(Op.AND, 255), x.apply(Op.SHR, 24), x.apply(Op.USHR, 16));
        for (int round = 0; round < 400; round++) {
            Node root = new RandomExpressions(random, () -> leaves.get(random.nextInt(leaves.size()))).value(3);
            Ranges ranges = new Ranges();
            for (int input = 0; input < 6; input++) {
                UnaryOperator<Node> evaluate = Nodes.replacer(Map.of(x, x.constant(Inputs.number(Type.I32, random))));
                for (Node node : Nodes.reachable(List.of(root))) {
                    long value = evaluate.apply(node).immediate();
                    assertThat(value)
                            .isBetween(ranges.of(node).min(), ranges.of(node).max());
                    assertThat(value & ~ranges.of(node).bits()).isZero();
                }
            }
        }
    }

    /** A reciprocal fails first at the largest multiples of the divisor, and just short of them. */
    @ParameterizedTest
    @CsvSource({"F32, 1048575", "F64, 2147483647"})
    void floatingPointReciprocalsAreExact(Type real, int largest) {
        Node x = loop.parameter(Type.I32, "x");
        Node y = loop.parameter(Type.I32, "y");
        Node quotient = Reciprocal.divideThrough(real, x, y);
        SplittableRandom random = new SplittableRandom(1);
        for (int trial = 1; trial < 20_000; trial++) {
            int divisor = trial < 1000 ? trial : Math.max(1, random.nextInt() >>> random.nextInt(1, 31));
            int multiple = (trial % 2 == 0 ? largest : random.nextInt(largest)) / divisor * divisor;
            for (int dividend : List.of(multiple, multiple - 1, -multiple, 1 - multiple, largest)) {
                int signed = trial % 3 == 0 ? -divisor : divisor;
                Node result = Nodes.replacer(Map.of(x, x.constant(dividend), y, y.constant(signed)))
                        .apply(quotient);
                assertThat(result.isConstant(dividend / signed))
                        .as("%d / %d", dividend, signed)
                        .isTrue();
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 5, 7, 10, 255, 1000, 32767})
    void reciprocalsAreExact(int divisor) {
        Node number = loop.parameter(Type.I16, "number");
        Node unsigned =
                Reciprocal.of(Type.I16, divisor, 65535).divideUnsigned(number, (a, b) -> a.apply(Op.UMUL_HIGH, b));
        Node signed = Reciprocal.of(Type.I16, divisor, 32768).divideSigned(number, (a, b) -> a.apply(Op.MUL_HIGH, b));
        // An inexact multiplier fails first at the ends of the range.
        for (int end : List.of(0, 32768)) {
            for (int value = end - 1100; value < end + 1100; value++) {
                UnaryOperator<Node> evaluate = Nodes.replacer(Map.of(number, number.constant(value)));
                assertThat(evaluate.apply(unsigned).immediate()).isEqualTo((char) value / divisor);
                assertThat(evaluate.apply(signed).immediate()).isEqualTo((short) value / divisor);
            }
        }
    }
}
