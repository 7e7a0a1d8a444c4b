package dev.weft.plugin.compiler.block;

import dev.weft.lowering.Outcome;
import dev.weft.lowering.Settings;
import dev.weft.lowering.ir.Origin;
import dev.weft.lowering.plan.Plan;
import dev.weft.lowering.target.Target;
import dev.weft.plugin.compiler.block.BlockMethod.Version;
import dev.weft.plugin.compiler.lift.Explorer;
import dev.weft.plugin.compiler.lift.Hosts;
import dev.weft.plugin.compiler.lift.Region;
import dev.weft.plugin.compiler.lift.RehearsalNode;
import dev.weft.plugin.compiler.lift.SourceOrigin;
import dev.weft.plugin.compiler.lift.Sources;
import java.util.List;
import java.util.Optional;
import jdk.graal.compiler.core.common.cfg.CFGLoop;
import jdk.graal.compiler.nodes.BeginNode;
import jdk.graal.compiler.nodes.LoopBeginNode;
import jdk.graal.compiler.nodes.LoopExitNode;
import jdk.graal.compiler.nodes.StructuredGraph;
import jdk.graal.compiler.nodes.ValueProxyNode;
import jdk.graal.compiler.nodes.cfg.ControlFlowGraph;
import jdk.graal.compiler.nodes.cfg.HIRBlock;
import jdk.graal.compiler.nodes.spi.CoreProviders;

/**
 * A loop in a larger method that is straight-line code once it is unrolled, with the loops in it: the walk over one block
 * of an image, say. Its results are the proxies of its usual exit.
 */
public record ShortNest(LoopExitNode exit, Hosts hosts, List<Version> versions) {
    /** The share of runs that must take one exit. */
    private static final double USUAL = 0.95;

    /** The exit of a loop that is worth trying. */
    public static Optional<LoopExitNode> exitOf(ControlFlowGraph cfg, CFGLoop<HIRBlock> loop) {
        LoopBeginNode begin = (LoopBeginNode) loop.getHeader().getBeginNode();
        double runs = loop.getHeader().getDominator().getRelativeFrequency();
        if (runs < Region.NEVER
                || RehearsalNode.covers(loop.getHeader())
                || !isShort(cfg, loop)
                || BlockMethod.accesses(loop.getBlocks()) < BlockMethod.FEWEST_ACCESSES * runs) {
            return Optional.empty();
        }
        return begin.loopExits().stream()
                .filter(exit -> cfg.blockFor(exit).getRelativeFrequency() > USUAL * runs && exit.stateAfter() != null)
                .filter(exit -> exit.proxies().stream()
                        .allMatch(proxy -> proxy instanceof ValueProxyNode
                                && proxy.getStackKind().isPrimitive()))
                .findFirst();
    }

    private static boolean isShort(ControlFlowGraph cfg, CFGLoop<HIRBlock> loop) {
        return BlockMethod.isShort(cfg, loop) && loop.getChildren().stream().allMatch(inner -> isShort(cfg, inner));
    }

    /** A region starts with a block of its own. The canonicalizer removes these again. */
    public static void addEntryBlocks(StructuredGraph graph) {
        ControlFlowGraph cfg = Region.controlFlow(graph);
        cfg.getLoops().stream()
                .flatMap(loop -> exitOf(cfg, loop).stream())
                .toList()
                .forEach(exit -> graph.addBeforeFixed(exit.loopBegin().forwardEnd(), graph.add(new BeginNode())));
    }

    /** The graph has its {@linkplain #addEntryBlocks entry blocks}. */
    public static Outcome<ShortNest> plan(
            ControlFlowGraph cfg, LoopExitNode exit, CoreProviders providers, Settings settings, Target target) {
        LoopBeginNode begin = exit.loopBegin();
        Hosts hosts = new Hosts();
        Origin origin =
                SourceOrigin.ofStraightLine(hosts, providers, settings, begin.stateAfter(), Sources.line(begin));
        return Explorer.explore(Region.run(cfg, exit), hosts, providers, BlockMethod.LIMITS)
                .then(traces -> BlockMethod.versions(
                        traces, trace -> BlockMethod.asLoop(trace, hosts, origin), settings, target, false))
                .map(versions -> new ShortNest(exit, hosts, versions));
    }

    public LoopBeginNode begin() {
        return exit.loopBegin();
    }

    public Plan likeliest() {
        return versions.getFirst().plan();
    }
}
