package dev.weft.plugin.compiler.planning;

import jdk.graal.compiler.core.common.cfg.CFGLoop;
import jdk.graal.compiler.nodes.LoopBeginNode;
import jdk.graal.compiler.nodes.ValueNode;
import jdk.graal.compiler.nodes.calc.ShiftNode;
import jdk.graal.compiler.nodes.calc.XorNode;
import jdk.graal.compiler.nodes.cfg.HIRBlock;

/** Tells by their looks which loops may multiply polynomials a bit at a time. This proves nothing. */
final class BitLoops {
    /** One for each bit of a block, and some for the error of a profile. */
    static final int MOST_TRIPS = 132;

    private BitLoops() {}

    /** Whether a loop has another in it that shifts several variables, and XORs into several. */
    static boolean isIn(CFGLoop<HIRBlock> outer) {
        return outer.getChildren().stream()
                .map(inner -> (LoopBeginNode) inner.getHeader().getBeginNode())
                .anyMatch(inner -> operands(inner, ShiftNode.class) > 1 && operands(inner, XorNode.class) > 1);
    }

    private static long operands(LoopBeginNode loop, Class<? extends ValueNode> operation) {
        return loop.valuePhis().stream()
                .filter(phi -> phi.usages().filter(operation).isNotEmpty())
                .count();
    }
}
