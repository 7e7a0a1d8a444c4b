package dev.weft.plugin.compiler.planning;

import dev.weft.lowering.plan.Plan;
import dev.weft.plugin.agent.bridge.Stopwatch;
import dev.weft.plugin.compiler.splice.Backend;
import dev.weft.plugin.compiler.splice.LoopSplicer;
import dev.weft.plugin.compiler.splice.StopwatchCode;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import jdk.graal.compiler.nodes.StructuredGraph;
import jdk.graal.compiler.nodes.spi.CoreProviders;

/** Puts a compilation's kernels into its graph, with a stopwatch around them if the code is to be timed. */
record Splicing(Compilation compilation, StructuredGraph graph, CoreProviders providers, Backend backend) {
    void run(MethodParts parts) {
        List<PlannedLoop> planned = compilation.plannedLoops();
        if (!compilation.isTimed() || planned.isEmpty()) {
            planned.forEach(loop -> splice(loop, Optional.empty()));
        } else if (graph.isOSR() || parts.cost().makesCalls()) {
            // A running call may never return, and callees take an unknown time. So the busiest loop's runs are timed.
            PlannedLoop busiest = planned.stream()
                    .max(Comparator.comparingDouble(parts::stockCycles))
                    .orElseThrow();
            Plan.Estimate estimate = busiest.likeliest().estimate();
            Stopwatch stopwatch = stopwatch(Math.max(1, estimate.scalarCycles() / estimate.stockCycles()));
            var timing = StopwatchCode.around(busiest.lifted(), providers, stopwatch);
            planned.forEach(loop -> splice(loop, Optional.of(timing).filter(_ -> loop.equals(busiest))));
        } else {
            var timing = StopwatchCode.around(
                    graph, providers, stopwatch(parts.cost().scalarHandicap()));
            planned.forEach(loop -> splice(loop, Optional.of(timing)));
        }
    }

    private Stopwatch stopwatch(double handicap) {
        Stopwatch stopwatch = new Stopwatch(handicap);
        compilation.keep(stopwatch);
        return stopwatch;
    }

    private void splice(PlannedLoop loop, Optional<StopwatchCode> timing) {
        LoopSplicer.splice(loop.lifted(), loop.alternatives(), backend, timing);
    }
}
