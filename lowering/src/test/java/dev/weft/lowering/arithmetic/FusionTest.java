package dev.weft.lowering.arithmetic;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Printer;
import dev.weft.lowering.ir.Rounding;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.testing.Kernels;
import dev.weft.lowering.testing.LoopBuilder;
import dev.weft.lowering.testing.SampleTarget;
import java.util.List;
import org.junit.jupiter.api.Test;

class FusionTest {
    private final LoopBuilder names = new LoopBuilder();
    private final Node x = names.parameter(Type.F32, "x");
    private final Node y = names.parameter(Type.F32, "y");
    private final Node z = names.parameter(Type.F32, "z");
    private final Node one = names.constant(1f);
    private final Node xy = free(Op.MUL, x, y);

    @Test
    void fusesEverySumOfAProduct() {
        assertThat(fused(free(Op.ADD, xy, z))).isEqualTo("fma.f32(x, y, z)");
        assertThat(fused(free(Op.SUB, xy, z))).isEqualTo("fma.f32(x, y, neg.f32(z))");
        assertThat(fused(free(Op.SUB, z, xy))).isEqualTo("fma.f32(neg.f32(x), y, z)");
        assertThat(fused(free(Op.SUB, xy.apply(Op.NEG), z))).isEqualTo("fma.f32(neg.f32(x), y, neg.f32(z))");
        assertThat(fused(free(Op.SUB, z, xy.apply(Op.NEG)))).isEqualTo("fma.f32(x, y, z)");
    }

    @Test
    void distributesOverASumWithOne() {
        assertThat(fused(free(Op.MUL, free(Op.ADD, x, one), y))).isEqualTo("fma.f32(x, y, y)");
        assertThat(fused(free(Op.MUL, free(Op.SUB, x, one), y))).isEqualTo("fma.f32(x, y, neg.f32(y))");
        assertThat(fused(free(Op.MUL, free(Op.SUB, one, x), y))).isEqualTo("fma.f32(neg.f32(x), y, y)");
        assertThat(fused(free(Op.MUL, free(Op.SUB, one.apply(Op.NEG), x), y)))
                .isEqualTo("fma.f32(neg.f32(x), y, neg.f32(y))");
    }

    @Test
    void needsTheFreedomOfBothOperations() {
        assertThat(fused(xy.apply(Op.ADD, z))).doesNotContain("fma");
        assertThat(fused(free(Op.ADD, x.apply(Op.MUL, y), z))).doesNotContain("fma");
    }

    @Test
    void sharedProductNeedsAggressiveFma() {
        List<Node> roots = List.of(free(Op.ADD, xy, z), free(Op.SUB, xy, z));
        assertThat(Fusion.fuse(roots, SampleTarget.RICH)).isEqualTo(roots);
        assertThat(Fusion.fuse(roots, SampleTarget.AGGRESSIVE)).allMatch(root -> root.is(Op.FMA));
    }

    @Test
    void ofTwoProductsTheLessUsedIsFused() {
        Node zz = free(Op.MUL, z, z);
        Node sum = Fusion.fuse(List.of(free(Op.ADD, xy, zz), xy), SampleTarget.AGGRESSIVE)
                .getFirst();
        assertThat(sum.args()).containsExactly(z, z, xy);
    }

    private String fused(Node root) {
        List<Node> roots = Fusion.fuse(List.of(root), SampleTarget.RICH);
        return new Printer(names, roots).text(roots.getFirst());
    }

    private static Node free(Op op, Node a, Node b) {
        return Kernels.rounded(Rounding.CONTRACT, op, a, b);
    }
}
