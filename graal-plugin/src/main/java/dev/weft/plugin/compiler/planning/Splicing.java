package dev.weft.plugin.compiler.planning;

import dev.weft.lowering.plan.Plan;
import dev.weft.plugin.agent.bridge.Bursts;
import dev.weft.plugin.agent.bridge.Stopwatch;
import dev.weft.plugin.compiler.block.BlockMethod;
import dev.weft.plugin.compiler.block.BlockSplicer;
import dev.weft.plugin.compiler.block.NestSplicer;
import dev.weft.plugin.compiler.block.ShortNest;
import dev.weft.plugin.compiler.lift.Region;
import dev.weft.plugin.compiler.splice.Backend;
import dev.weft.plugin.compiler.splice.LoopSplicer;
import dev.weft.plugin.compiler.splice.LoopStates;
import dev.weft.plugin.compiler.splice.StopwatchCode;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import jdk.graal.compiler.nodes.FixedNode;
import jdk.graal.compiler.nodes.FrameState;
import jdk.graal.compiler.nodes.LoopBeginNode;
import jdk.graal.compiler.nodes.StructuredGraph;
import jdk.graal.compiler.nodes.cfg.ControlFlowGraph;
import jdk.graal.compiler.nodes.spi.CoreProviders;

/** Puts a compilation's kernels into its graph, with a stopwatch around them if the code is to be timed. */
record Splicing(Compilation compilation, StructuredGraph graph, CoreProviders providers, Backend backend) {
    /** Beyond this, the model's errors cannot turn a gain into a loss. */
    private static final double SURE_GAIN = 4;

    void run(MethodParts parts, List<ShortNest> nests) {
        Function<LoopBeginNode, Optional<StopwatchCode>> timing = timing(parts, nests);
        compilation
                .plannedLoops()
                .forEach(loop -> splice(loop, timing.apply(loop.lifted().begin())));
        // The last first, since it may use the results of those before it.
        ControlFlowGraph cfg = Region.controlFlow(graph);
        nests.stream()
                .sorted(Comparator.comparingInt(
                        nest -> -cfg.blockFor(nest.begin()).getId()))
                .forEach(nest -> NestSplicer.splice(nest, backend, timing.apply(nest.begin())));
    }

    void run(BlockMethod method) {
        Plan.Estimate estimate = method.versions().getFirst().plan().estimate();
        boolean isTimed = compilation.isTimed() && !method.isCipher() && estimate.speedUp() < SURE_GAIN;
        BlockSplicer.splice(
                graph,
                method,
                backend,
                first -> isTimed
                        ? Optional.of(inBursts(first, graph.start().stateAfter().duplicate(), estimate))
                        : Optional.empty());
    }

    /** Adds the stopwatch, and gives it for each loop whose kernels it times. */
    private Function<LoopBeginNode, Optional<StopwatchCode>> timing(MethodParts parts, List<ShortNest> nests) {
        List<PlannedLoop> planned = compilation.plannedLoops();
        if (!compilation.isTimed() || (planned.isEmpty() && nests.isEmpty())) {
            return _ -> Optional.empty();
        }
        if (planned.isEmpty()) {
            ShortNest busiest = Collections.max(
                    nests, Comparator.comparingDouble(nest -> parts.stockCycles(nest.begin(), nest.likeliest())));
            LoopBeginNode begin = busiest.begin();
            var code = inBursts(
                    begin.forwardEnd(),
                    LoopStates.onEntry(begin),
                    busiest.likeliest().estimate());
            return loop -> Optional.of(code).filter(_ -> loop.equals(begin));
        }
        if (graph.isOSR() || parts.cost().makesCalls()) {
            // A running call may never return, and callees take an unknown time. So the busiest loop's runs are timed.
            PlannedLoop busiest = Collections.max(
                    planned,
                    Comparator.comparingDouble(
                            loop -> parts.stockCycles(loop.lifted().begin(), loop.likeliest())));
            Plan.Estimate estimate = busiest.likeliest().estimate();
            Stopwatch stopwatch = Stopwatch.ofLoop(Math.max(1, estimate.scalarCycles() / estimate.stockCycles()));
            List<LoopBeginNode> others = outside(
                    busiest.lifted().begin(),
                    Stream.concat(
                            planned.stream().map(loop -> loop.lifted().begin()),
                            nests.stream().map(ShortNest::begin)));
            var code = StopwatchCode.around(busiest.lifted(), providers, kept(stopwatch));
            others.forEach(code::noteRunsOf);
            return loop ->
                    Optional.of(code).filter(_ -> loop.equals(busiest.lifted().begin()));
        }
        var code = StopwatchCode.around(
                graph, providers, kept(Stopwatch.ofCalls(parts.cost().scalarHandicap())));
        return _ -> Optional.of(code);
    }

    private List<LoopBeginNode> outside(LoopBeginNode outer, Stream<LoopBeginNode> loops) {
        ControlFlowGraph cfg = Region.controlFlow(graph);
        return loops.filter(loop -> !cfg.blockFor(loop)
                        .getLoop()
                        .isAncestorOrSelf(cfg.blockFor(outer).getLoop()))
                .toList();
    }

    private StopwatchCode inBursts(FixedNode first, FrameState state, Plan.Estimate estimate) {
        Bursts bursts = new Bursts(estimate.scalarCycles() - estimate.stockCycles());
        return StopwatchCode.before(first, state, providers, kept(Stopwatch.of(bursts)));
    }

    private Stopwatch kept(Stopwatch stopwatch) {
        compilation.keep(stopwatch);
        return stopwatch;
    }

    private void splice(PlannedLoop loop, Optional<StopwatchCode> timing) {
        LoopSplicer.splice(loop.lifted(), loop.alternatives(), backend, timing);
    }
}
