package dev.weft.plugin.compiler.planning;

import java.util.Optional;
import java.util.function.BiConsumer;
import jdk.graal.compiler.nodes.GraphState;
import jdk.graal.compiler.nodes.StructuredGraph;
import jdk.graal.compiler.nodes.spi.CoreProviders;
import jdk.graal.compiler.phases.BasePhase;
import jdk.graal.compiler.phases.tiers.HighTierContext;

/** Shows the graph to another compiler while its loops are still plain. */
final class HandOverPhase extends BasePhase<HighTierContext> {
    private final BiConsumer<StructuredGraph, CoreProviders> compiler;

    HandOverPhase(BiConsumer<StructuredGraph, CoreProviders> compiler) {
        this.compiler = compiler;
    }

    @Override
    public Optional<NotApplicable> notApplicableTo(GraphState state) {
        return NotApplicable.unlessRunBefore(this, GraphState.StageFlag.HIGH_TIER_LOWERING, state);
    }

    @Override
    protected void run(StructuredGraph graph, HighTierContext context) {
        compiler.accept(graph, context);
    }
}
