package dev.weft.plugin.compiler.splice;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.lowering.ir.Graph;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.plugin.compiler.lift.Evaluation;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Each simpler form must agree with the IR's own definition of the operation. */
class ScalarFormsTest {
    private final Graph graph = new Graph();

    @ParameterizedTest
    @EnumSource(
            names = {
                "MIN",
                "MAX",
                "UMIN",
                "UMAX",
                "MUL_HIGH",
                "UMUL_HIGH",
                "SAT_ADD",
                "SAT_SUB",
                "USAT_ADD",
                "USAT_SUB",
                "AVERAGE",
                "ABS_DIFF",
                "PAIR_MADD"
            })
    void idioms(Op op) {
        for (Type type : op == Op.PAIR_MADD ? List.of(Type.I16, Type.I32) : List.of(Type.I8, Type.I16, Type.I32)) {
            assertAgrees(unknown(type, 0).apply(op, unknown(type, 1)));
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"ADD", "MUL", "DIV", "UDIV", "XOR", "LT", "ULT", "EQ", "SHL", "SHR", "USHR"})
    void binaryOperationsOnBytesAndShorts(Op op) {
        boolean isShift = op == Op.SHL || op == Op.SHR || op == Op.USHR;
        for (Type type : List.of(Type.I8, Type.I16)) {
            Node y = unknown(type, 1);
            assertAgrees(unknown(type, 0).apply(op, isShift ? y.apply(Op.AND, type.bits() - 1) : y));
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"NEG", "ABS", "NOT", "BIT_COUNT", "LEADING_ZEROS", "REVERSE_BITS"})
    void unaryOperationsOnBytesAndShorts(Op op) {
        assertAgrees(unknown(Type.I8, 0).apply(op));
        assertAgrees(unknown(Type.I16, 0).apply(op));
    }

    @ParameterizedTest
    @EnumSource(names = {"SAT_NARROW", "USAT_NARROW"})
    void narrowing(Op op) {
        assertAgrees(unknown(Type.I16, 0).to(op, Type.I8));
        assertAgrees(unknown(Type.I32, 0).to(op, Type.I16));
    }

    @ParameterizedTest
    @EnumSource(names = {"I16", "I64", "F32"})
    void movingBytes(Type type) {
        Node high = unknown(type, 0).byteAt(type.bytes() - 1);
        assertAgrees(high);
        assertAgrees(graph.concat(List.of(high, unknown(Type.I8, 1))));
    }

    private static void assertAgrees(Node node) {
        Node simpler = ScalarForms.simpler(node);
        assertThat(simpler).isNotEqualTo(node);
        List<Long> samples = new ArrayList<>(List.of(0L, 1L, -1L, 127L, 128L, 255L, 32767L, 32768L, 1L << 31));
        new Random(1).longs(6).forEach(samples::add);
        for (long a : samples) {
            for (long b : samples) {
                assertThat(Evaluation.of(simpler, a, b))
                        .as("%s on %s of %d and %d", node.op(), node.type(), a, b)
                        .isEqualTo(Evaluation.of(node, a, b));
            }
        }
    }

    private Node unknown(Type type, int number) {
        return graph.leaf(Op.CARRIED, type, number);
    }
}
