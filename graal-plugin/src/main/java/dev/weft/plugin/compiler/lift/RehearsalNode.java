package dev.weft.plugin.compiler.lift;

import java.util.Objects;
import java.util.stream.Stream;
import jdk.graal.compiler.graph.NodeClass;
import jdk.graal.compiler.nodeinfo.NodeCycles;
import jdk.graal.compiler.nodeinfo.NodeInfo;
import jdk.graal.compiler.nodeinfo.NodeSize;
import jdk.graal.compiler.nodes.IfNode;
import jdk.graal.compiler.nodes.LogicNode;
import jdk.graal.compiler.nodes.cfg.HIRBlock;

/** True while loops are lifted, and false in the code that runs. It chooses between an inlined callee and the call. */
@NodeInfo(cycles = NodeCycles.CYCLES_0, size = NodeSize.SIZE_0)
public final class RehearsalNode extends LogicNode {
    public static final NodeClass<RehearsalNode> TYPE = NodeClass.create(RehearsalNode.class);

    public RehearsalNode() {
        super(TYPE);
    }

    /** Whether a block is the first of some code that is only there to be lifted. */
    public static boolean starts(HIRBlock block) {
        return block.getBeginNode().predecessor() instanceof IfNode choice
                && choice.condition() instanceof RehearsalNode
                && choice.trueSuccessor() == block.getBeginNode();
    }

    public static boolean covers(HIRBlock block) {
        return Stream.iterate(block, Objects::nonNull, HIRBlock::getDominator).anyMatch(RehearsalNode::starts);
    }
}
