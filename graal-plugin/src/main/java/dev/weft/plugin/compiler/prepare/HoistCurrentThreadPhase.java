package dev.weft.plugin.compiler.prepare;

import static jdk.graal.compiler.hotspot.replacements.HotSpotReplacementsUtil.HOTSPOT_CURRENT_THREAD_OOP_HANDLE_LOCATION;

import dev.weft.plugin.compiler.lift.Region;
import java.util.List;
import java.util.Optional;
import jdk.graal.compiler.nodes.FixedNode;
import jdk.graal.compiler.nodes.GraphState;
import jdk.graal.compiler.nodes.LoopBeginNode;
import jdk.graal.compiler.nodes.StructuredGraph;
import jdk.graal.compiler.nodes.cfg.ControlFlowGraph;
import jdk.graal.compiler.nodes.memory.ReadNode;
import jdk.graal.compiler.nodes.memory.address.OffsetAddressNode;
import jdk.graal.compiler.nodes.util.GraphUtil;
import jdk.graal.compiler.phases.BasePhase;
import jdk.graal.compiler.phases.tiers.HighTierContext;

/**
 * Moves {@code Thread.currentThread()} in front of its loop nest. Every access to the memory of a confined arena makes
 * that call, which Graal turns into raw reads that the lifter knows nothing of.
 */
public final class HoistCurrentThreadPhase extends BasePhase<HighTierContext> {
    @Override
    public Optional<NotApplicable> notApplicableTo(GraphState state) {
        return NotApplicable.unlessRunBefore(this, GraphState.StageFlag.HIGH_TIER_LOWERING, state);
    }

    @Override
    protected void run(StructuredGraph graph, HighTierContext context) {
        List<ReadNode> reads = graph.getNodes().filter(ReadNode.class).stream()
                .filter(read -> read.getLocationIdentity().equals(HOTSPOT_CURRENT_THREAD_OOP_HANDLE_LOCATION))
                .toList();
        if (reads.isEmpty()) {
            return;
        }
        ControlFlowGraph cfg = Region.controlFlow(graph);
        for (ReadNode thread : reads) {
            var loop = cfg.blockFor(thread).getLoop();
            if (loop != null
                    && thread.getAddress() instanceof OffsetAddressNode address
                    && address.getBase() instanceof ReadNode handle
                    && handle.next() == thread) {
                FixedNode entry =
                        ((LoopBeginNode) loop.getOutmostLoop().getHeader().getBeginNode()).forwardEnd();
                // They stay together: at a safepoint, a virtual thread may get another carrier, and so another handle.
                for (ReadNode read : List.of(handle, thread)) {
                    GraphUtil.unlinkFixedNode(read);
                    graph.addBeforeFixed(entry, read);
                }
            }
        }
    }
}
