package dev.weft.plugin.compiler.planning;

import dev.weft.lowering.Outcome;
import dev.weft.plugin.compiler.block.BlockMethod;
import dev.weft.plugin.compiler.block.RoundLoops;
import dev.weft.plugin.compiler.lift.Region;
import java.util.Optional;
import jdk.graal.compiler.nodes.GraphState;
import jdk.graal.compiler.nodes.StructuredGraph;
import jdk.graal.compiler.phases.BasePhase;
import jdk.graal.compiler.phases.common.CanonicalizerPhase;
import jdk.graal.compiler.phases.tiers.HighTierContext;

/** Takes a method that is straight-line code as a whole, and hands any other on to the phase for loops. */
final class BlockPhase extends BasePhase<HighTierContext> {
    private final Compilation compilation;
    private final BasePhase<HighTierContext> otherwise;

    BlockPhase(Compilation compilation, BasePhase<HighTierContext> otherwise) {
        this.compilation = compilation;
        this.otherwise = otherwise;
    }

    @Override
    public Optional<NotApplicable> notApplicableTo(GraphState state) {
        return otherwise.notApplicableTo(state);
    }

    @Override
    protected void run(StructuredGraph graph, HighTierContext context) {
        if (!BlockMethod.mayBe(graph)) {
            otherwise.apply(graph, context);
            return;
        }
        switch (BlockMethod.plan(graph, context, compilation.settings(), compilation.target())) {
            case Outcome.Done<BlockMethod>(BlockMethod method) -> take(graph, method, context);
            case Outcome.Declined<BlockMethod> declined -> {
                // Of other methods with loops, what there is to say is said about the loops.
                boolean isWorthTelling = !graph.hasLoops() || RoundLoops.mayBeBlock(Region.controlFlow(graph));
                otherwise.apply(graph, context);
                if (isWorthTelling && compilation.plannedLoops().isEmpty()) {
                    compilation.report(new LoopOutcome.Declined(
                            graph.method(),
                            declined.line(),
                            "as straight-line code: " + declined.reason(),
                            declined.hint()));
                }
            }
        }
    }

    private void take(StructuredGraph graph, BlockMethod method, HighTierContext context) {
        compilation.report(LoopOutcome.Planned.of(
                graph.method(), method.line(), method.versions().getFirst().plan()));
        compilation.markWorthwhile();
        compilation.backend(context.getMetaAccess()).ifPresent(backend -> {
            new Splicing(compilation, graph, context, backend).run(method);
            CanonicalizerPhase.create().apply(graph, context);
        });
    }
}
