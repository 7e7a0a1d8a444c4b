package dev.weft.plugin.compiler.prepare;

import dev.weft.plugin.compiler.lift.Region;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import jdk.graal.compiler.graph.NodeSourcePosition;
import jdk.graal.compiler.nodes.AbstractBeginNode;
import jdk.graal.compiler.nodes.ControlSplitNode;
import jdk.graal.compiler.nodes.DeoptimizeNode;
import jdk.graal.compiler.nodes.EndNode;
import jdk.graal.compiler.nodes.FixedNode;
import jdk.graal.compiler.nodes.GraphState;
import jdk.graal.compiler.nodes.Invoke;
import jdk.graal.compiler.nodes.LoopBeginNode;
import jdk.graal.compiler.nodes.StructuredGraph;
import jdk.graal.compiler.nodes.cfg.ControlFlowGraph;
import jdk.graal.compiler.nodes.cfg.HIRBlock;
import jdk.graal.compiler.nodes.extended.BranchProbabilityNode;
import jdk.graal.compiler.nodes.util.GraphUtil;
import jdk.graal.compiler.phases.BasePhase;
import jdk.graal.compiler.phases.common.CanonicalizerPhase;
import jdk.graal.compiler.phases.tiers.HighTierContext;
import jdk.vm.ci.meta.DeoptimizationAction;
import jdk.vm.ci.meta.DeoptimizationReason;
import jdk.vm.ci.meta.ProfilingInfo;
import org.jspecify.annotations.Nullable;

/**
 * Replaces each call and each loop that has never run by a deoptimization. Without a profile they cannot be compiled
 * well, and nothing else would compile them again if they turned hot. Libraries also have a loop for every pixel format,
 * of which a program uses one, and planning the others would delay it.
 *
 * <p>Plain arithmetic stays, since a kernel makes a select of it. So does the way to an exception, which is slow anyway.
 */
public final class PruneUnreachedPhase extends BasePhase<HighTierContext> {
    /** The parser gives a side that was never taken half of this, and merging two such branches adds them up. */
    private static final double UNTAKEN = 2 * BranchProbabilityNode.EXTREMELY_SLOW_PATH_PROBABILITY;

    /** Ends a cycle in which the profile never learns. Beside C2, that has the method back sooner. */
    private static final int MOST_WRONG_GUESSES = 16;

    @Override
    public Optional<NotApplicable> notApplicableTo(GraphState state) {
        return NotApplicable.unlessRunBefore(this, GraphState.StageFlag.HIGH_TIER_LOWERING, state);
    }

    @Override
    protected void run(StructuredGraph graph, HighTierContext context) {
        ProfilingInfo profile = graph.method().getProfilingInfo();
        if (!profile.isMature()
                || profile.getDeoptimizationCount(DeoptimizationReason.UnreachedCode) > MOST_WRONG_GUESSES) {
            return;
        }
        ControlFlowGraph cfg = Region.controlFlow(graph);
        Set<HIRBlock> returning = RareThrowsPhase.returningBlocks(cfg, context.getMetaAccess());
        List<FixedNode> pruned = new ArrayList<>();
        for (HIRBlock block : unreachedBlocks(cfg)) {
            for (FixedNode node : block.getNodes()) {
                if (entersLoop(node)
                        || (node instanceof Invoke && (returning.contains(block) || returning.isEmpty()))) {
                    pruned.add(node);
                }
            }
        }
        for (FixedNode node : pruned) {
            if (node.isAlive()) {
                node.replaceAtPredecessor(graph.add(new DeoptimizeNode(
                        DeoptimizationAction.InvalidateReprofile, DeoptimizationReason.UnreachedCode)));
                GraphUtil.killCFG(node);
            }
        }
        if (!pruned.isEmpty()) {
            CanonicalizerPhase.create().apply(graph, context);
        }
    }

    private static boolean entersLoop(FixedNode node) {
        return node instanceof EndNode end && end.merge() instanceof LoopBeginNode;
    }

    /** Each comes after those that lead to it. */
    private static List<HIRBlock> unreachedBlocks(ControlFlowGraph cfg) {
        Set<HIRBlock> reached = new HashSet<>(Set.of(cfg.getStartBlock()));
        List<HIRBlock> unreached = new ArrayList<>();
        for (HIRBlock block : cfg.reversePostOrder()) {
            if (!reached.contains(block) || wasNeverTaken(block.getBeginNode())) {
                unreached.add(block);
                continue;
            }
            for (int i = 0; i < block.getSuccessorCount(); i++) {
                reached.add(block.getSuccessorAt(i));
            }
        }
        return unreached;
    }

    /** The probability alone will not do: the exit of a very long loop has a lower one. */
    private static boolean wasNeverTaken(AbstractBeginNode side) {
        return side.predecessor() instanceof ControlSplitNode branch
                && branch.probability(side) <= UNTAKEN
                && !branch.getProfileData().getProfileSource().isInjected()
                && hasUntakenSide(branch.getNodeSourcePosition());
    }

    private static boolean hasUntakenSide(@Nullable NodeSourcePosition branch) {
        if (branch == null || branch.getBCI() < 0) {
            return false;
        }
        ProfilingInfo profile = branch.getMethod().getProfilingInfo();
        int bci = branch.getBCI();
        double[] cases = profile.getSwitchProbabilities(bci);
        if (cases != null) {
            return Arrays.stream(cases).anyMatch(probability -> probability == 0);
        }
        double taken = profile.getBranchTakenProbability(bci);
        return taken == 0 || taken == 1;
    }
}
