package dev.weft.intrinsics.affine;

import static dev.weft.intrinsics.bits.Expressions.compute;
import static dev.weft.intrinsics.bits.PlainTarget.LIKE_AVX2;
import static dev.weft.intrinsics.bits.PlainTarget.WITH_GFNI;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.lowering.ir.Graph;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Origin;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.stream.Body;
import dev.weft.lowering.target.Target;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class AffineGuessTest {

    private final Graph graph = new Graph();
    private final Node x = graph.member(Type.I8, 1, 0);
    private final List<Node> entries =
            IntStream.range(0, 256).mapToObj(i -> graph.member(Type.I8, 0, i)).toList();
    private final Node lookUp = ByteMap.lookUp(x, entries);

    @Test
    void anAffineTablePassesAndOneChangedEntryFails() {
        for (Target target : List.of(WITH_GFNI, LIKE_AVX2)) {
            Body guess = AffineGuess.guess(Bodies.storing(lookUp), target);
            assertComputes(guess, AffineGuessTest::affine);
            for (int i = 0; i < 256; i++) {
                int changed = i;
                assertThat(passes(guess, at -> affine(at) ^ (at == changed ? 16 : 0)))
                        .isFalse();
            }
        }
    }

    @Test
    void aTableThatOnlySplitsIntoNibblesIsNoMatrix() {
        for (int i = 0; i < 16; i++) {
            int nibble = i;
            for (int shift : List.of(0, 4)) {
                IntUnaryOperator table = at -> affine(at) ^ (((at >> shift) & 15) == nibble ? 1 : 0);
                assertThat(passes(AffineGuess.guess(Bodies.storing(lookUp), WITH_GFNI), table))
                        .isFalse();
                assertComputes(AffineGuess.guess(Bodies.storing(lookUp), LIKE_AVX2), table);
            }
        }
    }

    @Test
    void aTableThatIsKnownNotToBeAffineGetsNoGuess() {
        Body squares = withKnownTable(i -> i * i);
        assertThat(AffineGuess.guess(squares, WITH_GFNI)).isEqualTo(squares);
        assertComputes(AffineGuess.guess(withKnownTable(AffineGuessTest::affine), WITH_GFNI), AffineGuessTest::affine);
    }

    private static int affine(int index) {
        return (index << 1) ^ (index >> 3) ^ 0x63;
    }

    private Body withKnownTable(IntUnaryOperator table) {
        List<Long> elements = LongStream.range(0, 256)
                .map(i -> (byte) table.applyAsInt((int) i))
                .boxed()
                .toList();
        return Bodies.storing(lookUp, Map.of(Bodies.table(graph), new Origin.Table(elements, false)));
    }

    private void assertComputes(Body guess, IntUnaryOperator table) {
        assertThat(guess.tableChecks()).isNotEmpty();
        assertThat(passes(guess, table)).isTrue();
        Node value = filledWith(table).apply(Bodies.stored(guess));
        for (int i = 0; i < 256; i++) {
            assertThat(compute(value, Map.of(x, (long) i))).isEqualTo((byte) table.applyAsInt(i));
        }
    }

    private boolean passes(Body guess, IntUnaryOperator table) {
        UnaryOperator<Node> fill = filledWith(table);
        return guess.tableChecks().stream().map(check -> check.map(fill)).allMatch(check -> check.actual()
                .equals(check.expected()));
    }

    private UnaryOperator<Node> filledWith(IntUnaryOperator table) {
        Map<Node, Node> contents = new HashMap<>();
        entries.forEach(entry -> contents.put(entry, entry.constant(table.applyAsInt(entry.offset()))));
        return Nodes.replacer(contents);
    }
}
