package dev.weft.plugin.compiler.block;

import dev.weft.intrinsics.aes.KeySizes;
import java.util.ArrayList;
import java.util.List;
import jdk.graal.compiler.core.common.cfg.CFGLoop;
import jdk.graal.compiler.graph.Node;
import jdk.graal.compiler.nodes.calc.XorNode;
import jdk.graal.compiler.nodes.cfg.ControlFlowGraph;
import jdk.graal.compiler.nodes.cfg.HIRBlock;
import jdk.graal.compiler.nodes.extended.RawStoreNode;
import jdk.graal.compiler.nodes.java.LoadIndexedNode;
import jdk.graal.compiler.nodes.java.StoreIndexedNode;

/** Tells by their looks which loops may count the rounds of a cipher. This proves nothing. */
public final class RoundLoops {
    private RoundLoops() {}

    /** Whether a loop has another in it that only looks things up, as a loop over rounds does. */
    public static boolean isIn(CFGLoop<HIRBlock> outer) {
        return outer.getChildren().stream().anyMatch(inner -> hasRound(nodes(inner)) && !walksBlocks(inner));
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
                && cfg.graph.getNodes().filter(XorNode.class).isNotEmpty()
                && cfg.getLoops().stream().noneMatch(RoundLoops::walksBlocks);
    }

    private static List<Node> nodes(CFGLoop<HIRBlock> loop) {
        List<Node> nodes = new ArrayList<>();
        loop.getBlocks().forEach(block -> block.getNodes().forEach(nodes::add));
        return nodes;
    }
}
