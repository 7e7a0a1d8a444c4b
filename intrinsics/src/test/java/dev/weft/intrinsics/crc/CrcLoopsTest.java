package dev.weft.intrinsics.crc;

import static dev.weft.intrinsics.bits.Expressions.compute;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.intrinsics.bits.BitForms;
import dev.weft.intrinsics.bits.KnownTables;
import dev.weft.intrinsics.bits.PlainTarget;
import dev.weft.lowering.ir.Graph;
import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Origin;
import dev.weft.lowering.ir.Space;
import dev.weft.lowering.ir.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class CrcLoopsTest {
    private static final Crc CRC32 = new Crc(new Register(32, true), 0xedb88320L);

    private final Graph graph = new Graph();
    private final Node array = graph.leaf(Op.HOST, Type.REF, 0);
    private final Node table = graph.leaf(Op.HOST, Type.REF, 1);
    private final Node data = graph.load(Type.I8, Space.BYTES, array, graph.iteration(), 0);
    private final Node state = graph.leaf(Op.CARRIED, Type.I32, 0);
    private final Node index = state.apply(Op.XOR, data.to(Op.SEXT, Type.I32)).apply(Op.AND, 255);

    @Property(tries = 200, seed = "5")
    void anyPolynomialOfAnyWidthIsFoundBitByBit(
            @ForAll @IntRange(min = 8, max = 64) int width,
            @ForAll boolean reflected,
            @ForAll boolean masked,
            @ForAll long seed) {
        Random random = new Random(seed);
        Node wide = graph.leaf(Op.CARRIED, width <= 32 ? Type.I32 : Type.I64, 0);
        long mask = -1L >>> (64 - width);
        Crc crc = new Crc(new Register(width, reflected), (random.nextLong() | 1 | (1L << (width - 1))) & mask);
        Node next = masked ? bitByBit(wide.apply(Op.AND, mask), crc).apply(Op.AND, mask) : bitByBit(wide, crc);

        Node after = nextOf(recognize(wide, next, List.of(), Map.of()));

        assertThat(Nodes.dependsOn(after, node -> node.is(Op.CRC))).isTrue();
        for (int i = 0; i < 8; i++) {
            Map<Node, Long> inputs = Map.of(wide, random.nextLong(), data, random.nextLong());
            assertThat(compute(after, inputs)).isEqualTo(compute(next, inputs));
        }
    }

    @Example
    void debrisAboveTheRegisterGoesAfterTwoBytes() {
        Node next = bitByBit(state, new Crc(new Register(16, false), 0x1021));

        assertThat(MatrixProof.prove(state, new BitForms().of(next))
                        .orElseThrow()
                        .lag())
                .isEqualTo(2);
        assertThat(MatrixProof.prove(state, new BitForms().of(next.apply(Op.AND, 0xffff)))
                        .orElseThrow()
                        .lag())
                .isZero();
    }

    @Example
    void aProvedTableLeavesNothingBehind() {
        Loop loop = byTable(entriesOf(CRC32), true);

        assertThat(nextOf(loop).args()).containsExactly(state, state.constant(0xedb88320L), data);
        assertThat(loop.guards()).allMatch(guard -> guard.condition().isInvariant());
        assertThat(loop.tableChecks()).isEmpty();
    }

    @Example
    void anyOtherTableIsCheckedInFull() {
        Loop loop = byTable(entriesOf(CRC32), false);

        assertThat(nextOf(loop).op()).isEqualTo(Op.CRC);
        assertThat(loop.tableChecks().getFirst().expected().stream().map(Node::immediate))
                .containsExactlyElementsOf(entriesOf(CRC32));
    }

    @Example
    void nearMissesAreLeftAlone() {
        List<Long> changed = new ArrayList<>(entriesOf(CRC32));
        changed.set(77, changed.get(77) ^ 1);
        List<Long> linear =
                IntStream.range(0, 256).mapToObj(i -> (long) Integer.reverse(i)).toList();
        List<Long> tooShort = entriesOf(CRC32).subList(0, 255);
        for (List<Long> entries : List.of(changed, linear, tooShort)) {
            assertThat(nextOf(byTable(entries, true)).op()).isEqualTo(Op.XOR);
        }
        Node crc = bitByBit(state, CRC32);
        for (Node next : List.of(crc.apply(Op.XOR, 1), crc.apply(Op.ADD, 1), crc.apply(Op.XOR, state))) {
            assertThat(nextOf(recognize(state, next, List.of(), Map.of()))).isEqualTo(next);
        }
    }

    @Example
    void aPlainChecksumIsLeftToTheReduction() {
        Node next = state.to(Op.TRUNC, Type.I8).apply(Op.XOR, data).to(Op.SEXT, Type.I32);

        assertThat(nextOf(recognize(state, next, List.of(), Map.of()))).isEqualTo(next);
    }

    private Node bitByBit(Node start, Crc crc) {
        Register shape = crc.register();
        Node register = start.apply(
                Op.XOR, data.to(Op.ZEXT, start.type()).apply(Op.SHL, shape.reflected() ? 0 : shape.width() - 8));
        for (int bit = 0; bit < 8; bit++) {
            Node shifted = register.apply(shape.reflected() ? Op.USHR : Op.SHL, 1);
            Node leaving = register.apply(Op.AND, shape.reflected() ? 1 : 1L << (shape.width() - 1));
            register = leaving.apply(Op.EQ, 0).select(shifted, shifted.apply(Op.XOR, crc.polynomial()));
        }
        return register;
    }

    private static List<Long> entriesOf(Crc crc) {
        return IntStream.range(0, 256)
                .mapToObj(i -> Type.I32.wrap(crc.update(0, i)))
                .toList();
    }

    private Loop byTable(List<Long> entries, boolean proved) {
        Node next = graph.load(Type.I32, Space.INTS, table, index, 0).apply(Op.XOR, state.apply(Op.USHR, 8));
        Node inBounds = index.apply(Op.ULT, graph.make(Op.LENGTH, Type.I32, table));
        return recognize(
                state,
                next,
                List.of(new Loop.Guard(Loop.Guard.Kind.CHECK, inBounds, graph.bool(true), 0)),
                Map.of(table, new Origin.Table(entries, proved)));
    }

    private Loop recognize(Node value, Node next, List<Loop.Guard> guards, Map<Node, Origin.Table> tables) {
        List<Loop.Carried> carried = List.of(new Loop.Carried(value, value.constant(-1), next));
        Loop loop = new Loop(graph, new KnownTables(tables), carried, guards, List.of(), List.of());
        return CrcLoops.recognize(loop, PlainTarget.LIKE_AVX2);
    }

    private static Node nextOf(Loop loop) {
        return loop.carried().getFirst().next();
    }
}
