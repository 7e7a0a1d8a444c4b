package dev.weft.plugin.compiler.prepare;

import dev.weft.plugin.compiler.lift.Region;
import java.util.List;
import java.util.Optional;
import jdk.graal.compiler.nodes.DeoptimizeNode;
import jdk.graal.compiler.nodes.EndNode;
import jdk.graal.compiler.nodes.GraphState;
import jdk.graal.compiler.nodes.LoopBeginNode;
import jdk.graal.compiler.nodes.StructuredGraph;
import jdk.graal.compiler.nodes.cfg.ControlFlowGraph;
import jdk.graal.compiler.nodes.util.GraphUtil;
import jdk.graal.compiler.phases.BasePhase;
import jdk.graal.compiler.phases.common.CanonicalizerPhase;
import jdk.graal.compiler.phases.tiers.HighTierContext;
import jdk.vm.ci.meta.DeoptimizationAction;
import jdk.vm.ci.meta.DeoptimizationReason;
import jdk.vm.ci.meta.ProfilingInfo;

/**
 * Replaces each loop nest that has never run by a deoptimization. Libraries often have a loop for every pixel format,
 * of which a program uses one, and planning the others would delay it. After one wrong guess, a method keeps them all.
 */
public final class PruneIdleLoopsPhase extends BasePhase<HighTierContext> {
    @Override
    public Optional<NotApplicable> notApplicableTo(GraphState state) {
        return NotApplicable.unlessRunBefore(this, GraphState.StageFlag.HIGH_TIER_LOWERING, state);
    }

    @Override
    protected void run(StructuredGraph graph, HighTierContext context) {
        ProfilingInfo profile = graph.method().getProfilingInfo();
        if (graph.isOSR()
                || !profile.isMature()
                || profile.getDeoptimizationCount(DeoptimizationReason.UnreachedCode) > 0) {
            return;
        }
        ControlFlowGraph cfg = Region.controlFlow(graph);
        List<EndNode> entries = cfg.getLoops().stream()
                .filter(loop -> loop.getParent() == null
                        && loop.getHeader().getDominator().getRelativeFrequency() < Region.NEVER)
                .map(loop -> ((LoopBeginNode) loop.getHeader().getBeginNode()).forwardEnd())
                .toList();
        for (EndNode entry : entries) {
            if (entry.isAlive()) {
                entry.replaceAtPredecessor(graph.add(new DeoptimizeNode(
                        DeoptimizationAction.InvalidateRecompile, DeoptimizationReason.UnreachedCode)));
                GraphUtil.killCFG(entry);
            }
        }
        if (!entries.isEmpty()) {
            CanonicalizerPhase.create().apply(graph, context);
        }
    }
}
