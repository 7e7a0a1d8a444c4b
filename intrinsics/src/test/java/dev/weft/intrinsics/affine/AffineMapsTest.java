package dev.weft.intrinsics.affine;

import static dev.weft.intrinsics.affine.Bodies.operations;
import static dev.weft.intrinsics.bits.Expressions.compute;
import static dev.weft.intrinsics.bits.PlainTarget.LIKE_AVX2;
import static dev.weft.intrinsics.bits.PlainTarget.LIKE_NEON;
import static dev.weft.intrinsics.bits.PlainTarget.WITH_GFNI;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.intrinsics.bits.Expressions;
import dev.weft.lowering.ir.Graph;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.target.Target;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class AffineMapsTest {
    private static final List<Target> TARGETS = List.of(WITH_GFNI, LIKE_AVX2, LIKE_NEON);

    private final Graph graph = new Graph();
    private final Node x = graph.member(Type.I8, 1, 0);
    private final Node y = graph.member(Type.I8, 1, 1);

    @Property(tries = 90, seed = "3")
    void affineCodeBecomesAFewOperationsThatAgreeOnAll256Bytes(@ForAll long seed) {
        Random random = new Random(seed);
        Node before =
                Expressions.affine(random, List.of(x.to(Op.ZEXT, Type.I32)), 10).to(Op.TRUNC, Type.I8);
        Node after = combine(before, TARGETS.get(random.nextInt(TARGETS.size())));

        assertThat(operations(after)).hasSizeLessThanOrEqualTo(7);
        for (long value = 0; value < 256; value++) {
            assertThat(compute(after, Map.of(x, value))).isEqualTo(compute(before, Map.of(x, value)));
        }
    }

    @Property(tries = 500, seed = "4")
    void anyCodeKeepsItsValue(@ForAll long seed) {
        Random random = new Random(seed);
        Type type = Type.integer(1 << random.nextInt(4));
        Node word = graph.member(type, 1, 2);
        Node mixed = Expressions.arbitrary(random, List.of(x.to(Op.SEXT, type), word), 5);
        Node before = Expressions.arbitrary(random, List.of(Expressions.affine(random, List.of(word, mixed), 4)), 2);
        Node after = combine(before, TARGETS.get(random.nextInt(TARGETS.size())));

        for (int i = 0; i < 16; i++) {
            Map<Node, Long> inputs = Map.of(x, random.nextLong(), word, random.nextLong());
            assertThat(compute(after, inputs)).isEqualTo(compute(before, inputs));
        }
    }

    @Example
    void aRotationIsOneMatrixOrElseStaysAsItIs() {
        Node rotated = rotate(x, 2).apply(Op.XOR, 0xaa);
        Node matrix = combine(rotated, WITH_GFNI);

        assertThat(operations(matrix)).containsExactly(Op.AFFINE);
        assertThat(matrix.immediate()).isEqualTo(0xaa);
        assertThat(matrix.args().stream().skip(1).map(column -> (int) column.immediate() & 255))
                .containsExactly(4, 8, 16, 32, 64, 128, 1, 2);
        assertThat(combine(rotated, LIKE_NEON)).isEqualTo(rotated);
    }

    @Example
    void aReversalTakesWhatEachTargetHas() {
        Node reversed = swap(swap(rotate(x, 4), 2, 0x33), 1, 0x55);

        assertThat(operations(combine(reversed, WITH_GFNI))).containsExactly(Op.AFFINE);
        assertThat(operations(combine(reversed, LIKE_NEON))).containsExactly(Op.REVERSE_BITS);
        assertThat(operations(combine(reversed, LIKE_AVX2)))
                .containsExactlyInAnyOrder(Op.AND, Op.USHR, Op.LOOKUP, Op.LOOKUP, Op.XOR);
    }

    @Example
    void aWideReversalIsOneForEachByte() {
        Node reversed = graph.member(Type.I32, 1, 0).apply(Op.REVERSE_BITS);

        assertThat(combine(reversed, WITH_GFNI).args()).hasSize(4).allMatch(part -> part.is(Op.AFFINE));
    }

    @Example
    void severalInputsGiveASumOfMapsAndShareEqualOnes() {
        assertThat(operations(combine(rotate(x, 1).apply(Op.XOR, rotate(y, 3)), WITH_GFNI)))
                .containsExactlyInAnyOrder(Op.AFFINE, Op.AFFINE, Op.XOR);
        assertThat(operations(combine(rotate(x, 1).apply(Op.XOR, rotate(y, 1)), WITH_GFNI)))
                .containsExactly(Op.XOR, Op.AFFINE);
    }

    @Example
    void aCarryOrAProductOfBitsSplitsTheCodeInTwo() {
        for (Op between : List.of(Op.ADD, Op.AND)) {
            assertThat(operations(combine(rotate(rotate(x, 1).apply(between, x), 3), WITH_GFNI)))
                    .containsExactly(Op.AFFINE, between, Op.AFFINE);
        }
    }

    @Example
    void aConstantTableIsAMatrixUnlessOneEntryDiffers() {
        assertThat(operations(combine(grayCodeTable(-1), WITH_GFNI))).containsExactly(Op.AFFINE);
        assertThat(operations(combine(grayCodeTable(201), WITH_GFNI))).containsExactly(Op.LOOKUP);
    }

    private Node grayCodeTable(int spoiled) {
        return ByteMap.lookUp(
                x,
                IntStream.range(0, 256)
                        .mapToObj(i -> x.constant(i == spoiled ? 0 : i ^ (i >> 1)))
                        .toList());
    }

    private static Node rotate(Node value, int count) {
        return value.apply(Op.SHL, count).apply(Op.OR, value.apply(Op.USHR, 8 - count));
    }

    private static Node swap(Node value, int distance, int mask) {
        return value.apply(Op.AND, mask)
                .apply(Op.SHL, distance)
                .apply(Op.OR, value.apply(Op.USHR, distance).apply(Op.AND, mask));
    }

    private static Node combine(Node value, Target target) {
        return Bodies.stored(AffineMaps.combine(Bodies.storing(value), target));
    }
}
