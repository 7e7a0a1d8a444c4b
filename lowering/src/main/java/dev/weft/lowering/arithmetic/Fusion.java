package dev.weft.lowering.arithmetic;

import dev.weft.lowering.ir.Arithmetic;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Rounding;
import dev.weft.lowering.stream.Body;
import dev.weft.lowering.target.Feature;
import dev.weft.lowering.target.Target;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Fuses a product and a sum into one FMA, where the user lets both round once.
 *
 * <pre>
 * x*y + z    =>    fma(x, y, z)          z - x*y      =>    fma(-x, y, z)
 * x*y - z    =>    fma(x, y, -z)         -(x*y) - z   =>    fma(-x, y, -z)
 * (x ± 1)*y  =>    fma(x, y, ±y)         (±1 - x)*y   =>    fma(-x, y, ±y)
 * </pre>
 *
 * A product that has other uses would be computed twice, so only a CPU with aggressive-fma fuses it.
 */
public final class Fusion {
    private final Target target;
    private final Map<Node, Integer> uses = new HashMap<>();
    private final Map<Node, Node> fused = new HashMap<>();

    private Fusion(List<Node> roots, Target target) {
        this.target = target;
        List<Node> nodes = Nodes.reachable(roots);
        roots.forEach(this::countUse);
        nodes.forEach(node -> node.args().forEach(this::countUse));
        nodes.forEach(node -> fused.put(node, rewrite(node)));
    }

    public static Body run(Body body, Target target) {
        return body.map(new Fusion(body.roots(), target)::fused);
    }

    /** The roots after fusion. They must include every node that is used from outside, so that uses are counted. */
    public static List<Node> fuse(List<Node> roots, Target target) {
        return roots.stream().map(new Fusion(roots, target)::fused).toList();
    }

    private void countUse(Node node) {
        uses.merge(node, 1, Integer::sum);
    }

    private Node fused(Node node) {
        return fused.getOrDefault(node, node);
    }

    private Node rewrite(Node node) {
        Node fma = null;
        if (mayContract(node) && target.supports(Op.FMA, node.type())) {
            fma = node.is(Op.MUL) ? distribute(node) : fuseSum(node);
        }
        return fma != null
                ? fma
                : node.withArgs(node.args().stream().map(this::fused).toList());
    }

    private @Nullable Node fuseSum(Node sum) {
        Node left = productIn(sum.arg(0), sum);
        Node right = productIn(sum.arg(1), sum);
        boolean takesRight = left == null || (right != null && usesOf(right) < usesOf(left));
        Node product = takesRight ? right : left;
        if (product == null) {
            return null;
        }
        boolean subtracts = sum.is(Op.SUB);
        boolean negated = sum.arg(takesRight ? 1 : 0).is(Op.NEG) != (subtracts && takesRight);
        Node addend = signed(sum.arg(takesRight ? 0 : 1), subtracts && !takesRight);
        return fma(sum, product, signed(product.arg(0), negated), fused(product.arg(1)), addend);
    }

    private @Nullable Node productIn(Node operand, Node sum) {
        Node product = operand.is(Op.NEG) ? operand.arg(0) : operand;
        return product.is(Op.MUL) && isAvailable(operand, sum) && mayContract(product) && isAvailable(product, sum)
                ? product
                : null;
    }

    private @Nullable Node distribute(Node product) {
        for (int side = 0; side < 2; side++) {
            Node sum = product.arg(side);
            if (sum.is(Op.MUL) || !mayContract(sum) || !isAvailable(sum, product)) {
                continue;
            }
            for (int place = 0; place < 2; place++) {
                double one = sum.arg(place).isConstant()
                        ? Arithmetic.toDouble(sum.type(), sum.arg(place).immediate())
                        : 0;
                if (Math.abs(one) == 1) {
                    Node y = product.arg(1 - side);
                    Node x = signed(sum.arg(1 - place), sum.is(Op.SUB) && place == 0);
                    return fma(product, sum, x, fused(y), signed(y, one < 0 != (sum.is(Op.SUB) && place == 1)));
                }
            }
        }
        return null;
    }

    /** An invariant is computed before the loop, so there is nothing to gain from pulling it in. */
    private boolean isAvailable(Node inner, Node outer) {
        return inner.isInvariant() == outer.isInvariant()
                && (usesOf(inner) == 1 || target.cpu().has(Feature.AGGRESSIVE_FMA));
    }

    private int usesOf(Node node) {
        return uses.getOrDefault(node, 0);
    }

    private Node signed(Node node, boolean negated) {
        return negated ? fused(node).apply(Op.NEG) : fused(node);
    }

    private static Node fma(Node outer, Node inner, Node x, Node y, Node z) {
        long rounding = Math.min(outer.immediate(), inner.immediate());
        return outer.graph().make(Op.FMA, outer.type(), List.of(x, y, z), rounding);
    }

    private static boolean mayContract(Node node) {
        return node.type().isFloat()
                && (node.is(Op.ADD) || node.is(Op.SUB) || node.is(Op.MUL))
                && Rounding.of(node) != Rounding.STRICT;
    }
}
