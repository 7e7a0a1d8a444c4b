package dev.weft.plugin.compiler.block;

import dev.weft.intrinsics.aes.KeySizes;
import dev.weft.plugin.compiler.lift.Sizes;
import java.util.ArrayList;
import java.util.List;
import jdk.graal.compiler.core.common.cfg.CFGLoop;
import jdk.graal.compiler.graph.Node;
import jdk.graal.compiler.nodes.ValueNode;
import jdk.graal.compiler.nodes.calc.AndNode;
import jdk.graal.compiler.nodes.calc.BinaryArithmeticNode;
import jdk.graal.compiler.nodes.calc.UnsignedRightShiftNode;
import jdk.graal.compiler.nodes.calc.XorNode;
import jdk.graal.compiler.nodes.calc.ZeroExtendNode;
import jdk.graal.compiler.nodes.cfg.ControlFlowGraph;
import jdk.graal.compiler.nodes.cfg.HIRBlock;
import jdk.graal.compiler.nodes.extended.RawStoreNode;
import jdk.graal.compiler.nodes.java.LoadIndexedNode;
import jdk.graal.compiler.nodes.java.StoreIndexedNode;
import jdk.graal.compiler.nodes.util.GraphUtil;
import jdk.graal.compiler.replacements.nodes.BasicArrayCopyNode;

/** Tells by their looks which loops may count the rounds of a cipher. This proves nothing. */
public final class RoundLoops {
    /** A share of a loop's iterations. */
    private static final double RARE = 1.0 / 12;

    private RoundLoops() {}

    /** Whether a loop has another in it that only looks things up, as a loop over rounds does. */
    public static boolean isIn(CFGLoop<HIRBlock> outer) {
        return outer.getChildren().stream()
                .anyMatch(inner -> hasRound(nodes(inner)) && (!walksBlocks(inner) || Sizes.goesByteByByte(inner)));
    }

    /** Whether a loop does a block in each iteration, and has a rare path that copies or loops, as to start a message. */
    public static boolean hasRareSetUp(CFGLoop<HIRBlock> outer) {
        double rare = RARE * outer.getHeader().getRelativeFrequency();
        return outer.getChildren().stream()
                        .anyMatch(inner -> hasRound(nodes(inner))
                                && inner.getHeader().getDominator().getRelativeFrequency() > rare)
                && outer.getBlocks().stream()
                        .filter(block -> block.getRelativeFrequency() < rare)
                        .anyMatch(block -> block.getEndNode() instanceof BasicArrayCopyNode
                                || (block.getSuccessorCount() == 1
                                        && block.getFirstSuccessor().isLoopHeader()
                                        && !block.isLoopEnd()));
    }

    /** Whether each iteration does rounds and stores their result. */
    private static boolean walksBlocks(CFGLoop<HIRBlock> loop) {
        List<Node> nodes = nodes(loop);
        return hasRound(nodes)
                && nodes.stream().anyMatch(node -> node instanceof StoreIndexedNode || node instanceof RawStoreNode);
    }

    private static boolean hasRound(Iterable<Node> nodes) {
        int loads = 0;
        for (Node node : nodes) {
            loads += node instanceof LoadIndexedNode ? 1 : 0;
        }
        return loads >= KeySizes.LOOKUPS_PER_ROUND;
    }

    /** Whether a method may be one block of a cipher. */
    public static boolean mayBeBlock(ControlFlowGraph cfg) {
        return hasRound(cfg.graph.getNodes())
                && cfg.graph.getNodes().filter(LoadIndexedNode.class).stream()
                        .anyMatch(load -> isBitField(load.index()))
                && cfg.graph.getNodes().filter(XorNode.class).isNotEmpty()
                && cfg.getLoops().stream().noneMatch(RoundLoops::walksBlocks);
    }

    private static boolean isBitField(ValueNode index) {
        return switch (GraphUtil.unproxify(index)) {
            case AndNode _, UnsignedRightShiftNode _, ZeroExtendNode _ -> true;
            case BinaryArithmeticNode<?> sum -> isBitField(sum.getX()) || isBitField(sum.getY());
            default -> false;
        };
    }

    private static List<Node> nodes(CFGLoop<HIRBlock> loop) {
        List<Node> nodes = new ArrayList<>();
        loop.getBlocks().forEach(block -> block.getNodes().forEach(nodes::add));
        return nodes;
    }
}
