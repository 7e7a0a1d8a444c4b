package dev.weft.lowering.arithmetic;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.stream.Body;
import dev.weft.lowering.target.Target;
import java.util.stream.IntStream;

/**
 * Keeps the two shifts of a rotation together. Taken alone, the one to the right would go to a narrower lane, and a
 * cipher has hundreds of them.
 *
 * <pre>
 * x &lt;&lt; 7 | x &gt;&gt;&gt; 25    =&gt;    rotate_left(x, 7)
 * x &lt;&lt; 8 | x &gt;&gt;&gt; 24    =&gt;    concat(bytes 3, 0, 1 and 2 of x)
 * </pre>
 */
public final class Rotations {
    private Rotations() {}

    public static Body join(Body body) {
        return body.map(Nodes.rewriter(Rotations::join));
    }

    /** Back to shifts, where the target has no such instruction. */
    public static Body expand(Body body, Target target) {
        return body.map(Nodes.rewriter(node -> node.is(Op.ROTATE_LEFT) && !target.supports(node.op(), node.type())
                ? node.arg(0)
                        .apply(Op.SHL, node.arg(1))
                        .apply(
                                Op.OR,
                                node.arg(0)
                                        .apply(
                                                Op.USHR,
                                                node.type().bits() - node.arg(1).immediate()))
                : node));
    }

    private static Node join(Node node) {
        if (node.isInvariant()
                || node.type().bytes() < Integer.BYTES
                || !(node.is(Op.OR) || node.is(Op.XOR) || node.is(Op.ADD))) {
            return node;
        }
        int leftAt = node.arg(0).is(Op.SHL) ? 0 : 1;
        Node left = node.arg(leftAt);
        Node right = node.arg(1 - leftAt);
        if (!left.is(Op.SHL)
                || !right.is(Op.USHR)
                || !left.arg(0).equals(right.arg(0))
                || !left.arg(1).isConstant()
                || !right.arg(1).isConstant(node.type().bits() - left.arg(1).immediate())) {
            return node;
        }
        Node value = left.arg(0);
        int count = (int) left.arg(1).immediate();
        int size = node.type().bytes();
        return count % Byte.SIZE != 0
                ? value.apply(Op.ROTATE_LEFT, count)
                : node.graph()
                        .concat(IntStream.range(0, size)
                                .mapToObj(i -> value.byteAt(Math.floorMod(i - count / Byte.SIZE, size)))
                                .toList());
    }
}
