package dev.weft.plugin.compiler.prepare;

import static java.util.stream.Collectors.toSet;

import dev.weft.plugin.compiler.lift.Region;
import java.util.Optional;
import java.util.Set;
import jdk.graal.compiler.core.common.type.AbstractObjectStamp;
import jdk.graal.compiler.nodes.AbstractBeginNode;
import jdk.graal.compiler.nodes.FixedNode;
import jdk.graal.compiler.nodes.GraphState;
import jdk.graal.compiler.nodes.IfNode;
import jdk.graal.compiler.nodes.Invoke;
import jdk.graal.compiler.nodes.NodeView;
import jdk.graal.compiler.nodes.ProfileData.BranchProbabilityData;
import jdk.graal.compiler.nodes.ProfileData.ProfileSource;
import jdk.graal.compiler.nodes.StructuredGraph;
import jdk.graal.compiler.nodes.cfg.ControlFlowGraph;
import jdk.graal.compiler.nodes.cfg.HIRBlock;
import jdk.graal.compiler.nodes.extended.BranchProbabilityNode;
import jdk.graal.compiler.nodes.java.NewInstanceNode;
import jdk.graal.compiler.phases.BasePhase;
import jdk.graal.compiler.phases.tiers.HighTierContext;
import jdk.vm.ci.meta.MetaAccessProvider;
import jdk.vm.ci.meta.ResolvedJavaType;

/**
 * Makes every branch to an exception a rare one. A helper's profile may be missing, as when the JIT was too busy to take
 * one, or come from other callers. Its argument checks would then pass for likely exits, and a long loop for a short one.
 * Where exceptions really are frequent, they cost more than any loop around them.
 */
public final class RareThrowsPhase extends BasePhase<HighTierContext> {
    @Override
    public Optional<NotApplicable> notApplicableTo(GraphState state) {
        return NotApplicable.unlessRunBefore(this, GraphState.StageFlag.HIGH_TIER_LOWERING, state);
    }

    @Override
    protected void run(StructuredGraph graph, HighTierContext context) {
        ControlFlowGraph cfg = Region.controlFlow(graph);
        Set<HIRBlock> returning = returningBlocks(cfg, context.getMetaAccess());
        for (IfNode branch : graph.getNodes(IfNode.TYPE)) {
            boolean returnsIfTrue = returning.contains(cfg.blockFor(branch.trueSuccessor()));
            if (returnsIfTrue != returning.contains(cfg.blockFor(branch.falseSuccessor()))) {
                makeRare(branch, branch.getSuccessor(!returnsIfTrue));
            }
        }
        // Graal notices changes to edges only, and would keep the old frequencies.
        graph.clearLastSchedule();
    }

    /** The blocks from which the method can return without making an exception. */
    public static Set<HIRBlock> returningBlocks(ControlFlowGraph cfg, MetaAccessProvider meta) {
        ResolvedJavaType throwable = meta.lookupJavaType(Throwable.class);
        // An exception that the method catches shows only where it is made.
        Set<HIRBlock> throwing = cfg.graph.getNodes().filter(FixedNode.class).stream()
                .filter(node -> makes(node, throwable))
                .map(cfg::blockFor)
                .collect(toSet());
        return Region.method(cfg).liveBlocks(throwing);
    }

    private static boolean makes(FixedNode node, ResolvedJavaType type) {
        return (node instanceof NewInstanceNode || node instanceof Invoke)
                && node.stamp(NodeView.DEFAULT) instanceof AbstractObjectStamp made
                && made.type() != null
                && type.isAssignableFrom(made.type());
    }

    /** The source stays as it is, or else the guess could make a loop count as profiled, or as not profiled. */
    private static void makeRare(IfNode branch, AbstractBeginNode side) {
        ProfileSource source = branch.getProfileData().getProfileSource();
        branch.setProbability(
                side, BranchProbabilityData.create(BranchProbabilityNode.EXTREMELY_SLOW_PATH_PROBABILITY, source));
    }
}
