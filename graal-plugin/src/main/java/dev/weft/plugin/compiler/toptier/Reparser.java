package dev.weft.plugin.compiler.toptier;

import dev.weft.plugin.compiler.driver.WeftPhases;
import dev.weft.plugin.compiler.planning.Compilation;
import jdk.graal.compiler.java.GraphBuilderPhase;
import jdk.graal.compiler.nodes.StartNode;
import jdk.graal.compiler.nodes.StructuredGraph;
import jdk.graal.compiler.phases.PhaseSuite;
import jdk.graal.compiler.phases.common.DeadCodeEliminationPhase;
import jdk.graal.compiler.phases.tiers.HighTierContext;

/**
 * Only Weft's parser marks the arithmetic that {@code weft.fp.*} relaxes, and a compiler configuration cannot choose
 * the parser. So this throws away what Graal's has made, and parses the method again.
 */
final class Reparser {
    private Reparser() {}

    /** Returns the context in which the methods that are inlined later get the same parser. */
    static HighTierContext parseAgain(StructuredGraph graph, HighTierContext context, Compilation compilation) {
        PhaseSuite<HighTierContext> parser = context.getGraphBuilderSuite().copy();
        var position = parser.findPhase(GraphBuilderPhase.class);
        GraphBuilderPhase graals = (GraphBuilderPhase) position.previous();
        position.set(WeftPhases.parser(graals.getGraphBuilderConfig(), compilation));
        var wefts = new HighTierContext(context.getProviders(), parser, context.getOptimisticOptimizations());

        graph.setStart(graph.add(new StartNode()));
        // Not apply(), which under assertions would reject the empty graph.
        new DeadCodeEliminationPhase().run(graph);
        parser.apply(graph, wefts);
        new DeadCodeEliminationPhase().apply(graph);
        return wefts;
    }
}
