package dev.weft.intrinsics.bits;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.lowering.ir.Graph;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class BitFormsTest {
    private final Graph graph = new Graph();
    private final Node x = graph.member(Type.I8, 0, 0);
    private final Node y = graph.member(Type.I8, 1, 0);
    private final Node v = x.to(Op.ZEXT, Type.I32);

    @Property(tries = 300, seed = "1")
    void affineCodeGivesAMatrixThatAgreesOnAll256Bytes(@ForAll long seed) {
        Random random = new Random(seed);
        Node root = Expressions.affine(random, List.of(widen(random, x, anyType(random))), 12);
        BitForm form = new BitForms().of(root);

        assertThat(form.terms()).allMatch(term -> term.input().equals(x));
        for (long value = 0; value < 256; value++) {
            assertAgrees(form, root, Map.of(x, value));
        }
    }

    @Property(tries = 2000, seed = "2")
    void whateverIsClaimedOfAnyCodeIsTrue(@ForAll long seed) {
        Random random = new Random(seed);
        Type type = anyType(random);
        Node root = Expressions.arbitrary(random, List.of(widen(random, x, type), widen(random, y, type)), 8);
        BitForm form = new BitForms().of(root);

        for (int i = 0; i < 32; i++) {
            assertAgrees(form, root, Map.of(x, random.nextLong(), y, random.nextLong()));
        }
    }

    @Example
    void everySpellingOfDoublingInAFieldHasOneForm() {
        Node doubled = v.apply(Op.SHL, 1);
        Node reduced = doubled.apply(Op.XOR, 0x11d);
        Node high = v.apply(Op.AND, 0x80);
        List<Node> spellings = List.of(
                high.apply(Op.EQ, 0).select(doubled, reduced),
                high.apply(Op.EQ, 0x80).select(reduced, doubled),
                v.apply(Op.LT, 128).select(doubled, reduced),
                v.constant(255).apply(Op.LT, doubled).select(reduced, doubled),
                x.apply(Op.LT, 0).select(reduced, v.apply(Op.MUL, 2)),
                doubled.apply(Op.XOR, v.apply(Op.SHR, 7).apply(Op.MUL, 0x1d)),
                doubled.apply(Op.XOR, high.apply(Op.SUB, high.apply(Op.USHR, 7)).apply(Op.AND, 0x1d)));

        for (Node spelling : spellings) {
            assertThat(new BitForms().of(spelling).byteAt(0).columnsByByte())
                    .containsOnly(
                            Map.entry(new BitForm.InputByte(x, 0), new long[] {2, 4, 8, 0x10, 0x20, 0x40, 0x80, 0x1d}));
        }
    }

    @Example
    void nearMissesAreNotAffine() {
        List<Node> misses = List.of(
                v.apply(Op.ADD, 1),
                v.apply(Op.MUL, 3),
                v.apply(Op.AND, v.apply(Op.USHR, 7)),
                v.apply(Op.OR, v.apply(Op.SHL, 7)),
                v.apply(Op.AND, 0x81).apply(Op.EQ, 0).select(v, v.apply(Op.XOR, 1)),
                v.apply(Op.LT, 127).select(v, v.apply(Op.XOR, 1)),
                x.apply(Op.LT, 0).select(v, v.apply(Op.SHL, 1)));

        for (Node miss : misses) {
            assertThat(new BitForms().of(miss).byteAt(0).terms())
                    .anyMatch(term -> !term.input().equals(x));
        }
    }

    @Example
    void oneChangedEntrySpoilsATable() {
        BitForm index = BitForms.opaque(x);
        assertThat(AffineTable.read(index, 256, i -> i ^ i >> 1 ^ 5)).isPresent();
        assertThat(AffineTable.read(index, 255, i -> i ^ i >> 1 ^ 5)).isEmpty();
        for (int i = 0; i < 256; i++) {
            int changed = i;
            assertThat(AffineTable.read(index, 256, at -> at ^ at >> 1 ^ (at == changed ? 4 : 5)))
                    .isEmpty();
        }
    }

    private static Type anyType(Random random) {
        return Type.integer(1 << random.nextInt(4));
    }

    private static Node widen(Random random, Node value, Type type) {
        return value.to(random.nextBoolean() ? Op.ZEXT : Op.SEXT, type);
    }

    private static void assertAgrees(BitForm form, Node root, Map<Node, Long> leaves) {
        Map<Node, Long> values = Expressions.evaluate(root, leaves);
        long claimed = form.constant();
        for (BitForm.Term term : form.terms()) {
            claimed ^= -((values.get(term.input()) >> term.bit()) & 1) & term.column();
        }
        assertThat(claimed).isEqualTo(root.type().unsigned(values.get(root)));
    }
}
