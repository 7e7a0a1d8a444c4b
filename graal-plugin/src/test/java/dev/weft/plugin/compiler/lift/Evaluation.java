package dev.weft.plugin.compiler.lift;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;

/** Evaluates arithmetic whose only unknowns are CARRIED nodes. */
public final class Evaluation {
    private Evaluation() {}

    public static long of(Node root, long... unknowns) {
        Node value = Nodes.rewriter(
                        node -> node.is(Op.CARRIED) ? node.constant(unknowns[(int) node.immediate()]) : node)
                .apply(root);
        if (!value.isConstant()) {
            throw new AssertionError(value + " did not fold");
        }
        return value.immediate();
    }
}
