package dev.weft.plugin.compiler.planning;

import dev.weft.lowering.Outcome;
import dev.weft.lowering.cost.MethodCost;
import dev.weft.plugin.compiler.block.ShortNest;
import dev.weft.plugin.compiler.floats.Contraction;
import dev.weft.plugin.compiler.floats.MultiplyAddChains;
import dev.weft.plugin.compiler.lift.Region;
import dev.weft.plugin.compiler.lift.Sources;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jdk.graal.compiler.core.common.cfg.CFGLoop;
import jdk.graal.compiler.nodes.GraphState;
import jdk.graal.compiler.nodes.LoopBeginNode;
import jdk.graal.compiler.nodes.StructuredGraph;
import jdk.graal.compiler.nodes.ValueNode;
import jdk.graal.compiler.nodes.cfg.ControlFlowGraph;
import jdk.graal.compiler.nodes.cfg.HIRBlock;
import jdk.graal.compiler.phases.BasePhase;
import jdk.graal.compiler.phases.common.CanonicalizerPhase;
import jdk.graal.compiler.phases.tiers.HighTierContext;
import jdk.vm.ci.meta.ResolvedJavaMethod;

/**
 * Plans a method's loops while they are still plain: inlined and cleaned up, but neither peeled nor unrolled. If the
 * code is to run, it then splices the plans in.
 */
final class VectorizePhase extends BasePhase<HighTierContext> {
    private final Compilation compilation;

    VectorizePhase(Compilation compilation) {
        this.compilation = compilation;
    }

    @Override
    public Optional<NotApplicable> notApplicableTo(GraphState state) {
        return NotApplicable.unlessRunBefore(this, GraphState.StageFlag.HIGH_TIER_LOWERING, state);
    }

    @Override
    protected void run(StructuredGraph graph, HighTierContext context) {
        Map<ValueNode, Integer> fusions = new Contraction(graph, compilation.target()).sites();
        Map<ValueNode, Integer> chains = MultiplyAddChains.sites(graph, compilation.target());
        ShortNest.addEntryBlocks(graph);
        ControlFlowGraph cfg = Region.controlFlow(graph);
        NestPlanner nestPlanner = new NestPlanner(cfg, context, compilation);
        List<ShortNest> straight = nestPlanner.planAll();
        Map<LoopBeginNode, Outcome<PlannedLoop>> outcomes = new Planner(
                        cfg,
                        context,
                        compilation,
                        straight.stream().map(ShortNest::begin).toList())
                .planAll(compilation.settings().force() || !fusions.isEmpty() || !chains.isEmpty());
        outcomes.values()
                .removeIf(outcome -> outcome instanceof Outcome.Done<PlannedLoop>(PlannedLoop loop)
                        && nestPlanner.outdoes(straight, loop));
        withoutRestOfTakenNests(outcomes, cfg).forEach(this::report);
        List<ShortNest> nests = nestPlanner.outside(compilation.plannedLoops(), straight);
        nests.forEach(nest -> compilation.report(
                LoopOutcome.Planned.of(Sources.method(nest.begin()), Sources.line(nest.begin()), nest.likeliest())));
        List<PlannedLoop> planned = compilation.plannedLoops();
        boolean hasKernels = !planned.isEmpty() || !nests.isEmpty();
        if (hasKernels || !fusions.isEmpty() || !chains.isEmpty()) {
            MethodParts parts = new MethodParts(graph, planned, nests, compilation.target());
            MethodCost cost = parts.cost();
            // A method that only inlines a planned loop gains as much by calling the method that has it.
            // But a short nest takes little longer than that call.
            boolean isOwn = planned.stream().anyMatch(PlannedLoop::isMethodsOwn)
                    || nests.stream().map(ShortNest::begin).anyMatch(PlannedLoop::isOwn)
                    || cost.repaysInlining(nests.stream()
                            .map(ShortNest::begin)
                            .mapToDouble(parts::runs)
                            .sum());
            if ((isOwn && cost.favoursKernels()) || (compilation.settings().force() && hasKernels)) {
                compilation.markWorthwhile();
            } else if (cost.favoursFusion(parts.perCall(fusions))) {
                compilation.markWorthwhile();
                reportMultiplyAdds("fusion", graph.method(), fusions);
            } else if (cost.favoursBalancing(parts.perCall(chains))) {
                compilation.markWorthwhile();
                reportMultiplyAdds("balance-fp-ops", graph.method(), chains);
            }
            compilation.backend(context.getMetaAccess()).ifPresent(backend -> {
                new Splicing(compilation, graph, context, backend).run(parts, nests);
                CanonicalizerPhase.create().apply(graph, context);
            });
        }
    }

    /** A loop around a planned one, or inside it, gains with it. To call that declined would mislead. */
    private static Map<LoopBeginNode, Outcome<PlannedLoop>> withoutRestOfTakenNests(
            Map<LoopBeginNode, Outcome<PlannedLoop>> outcomes, ControlFlowGraph cfg) {
        List<CFGLoop<HIRBlock>> planned = outcomes.keySet().stream()
                .filter(loop -> outcomes.get(loop) instanceof Outcome.Done<PlannedLoop>)
                .map(loop -> cfg.blockFor(loop).getLoop())
                .toList();
        Map<LoopBeginNode, Outcome<PlannedLoop>> rest = new LinkedHashMap<>(outcomes);
        rest.keySet().removeIf(begin -> {
            CFGLoop<HIRBlock> loop = cfg.blockFor(begin).getLoop();
            return !planned.contains(loop)
                    && planned.stream().anyMatch(other -> other.isAncestorOrSelf(loop) || loop.isAncestorOrSelf(other));
        });
        return rest;
    }

    private void report(LoopBeginNode loop, Outcome<PlannedLoop> outcome) {
        switch (outcome) {
            case Outcome.Done<PlannedLoop>(PlannedLoop planned) -> compilation.add(planned);
            case Outcome.Declined<PlannedLoop>(int line, String reason, String hint) -> {
                int loopLine = Sources.line(loop);
                String located = line > 0 && line != loopLine ? "line " + line + ": " + reason : reason;
                compilation.report(
                        new LoopOutcome.Declined(Sources.method(loop), loopLine, loop.stateAfter().bci, located, hint));
            }
        }
    }

    private void reportMultiplyAdds(String pass, ResolvedJavaMethod method, Map<ValueNode, Integer> sites) {
        if (compilation.plannedLoops().isEmpty()) {
            int line = Sources.line(sites.keySet().iterator().next(), method);
            int count = sites.values().stream().mapToInt(Integer::intValue).sum();
            compilation.report(
                    new LoopOutcome.Planned(method, line, 0, List.of(pass), Collections.nCopies(count, "fma"), 1));
        }
    }
}
