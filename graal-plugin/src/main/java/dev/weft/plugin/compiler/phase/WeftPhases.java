package dev.weft.plugin.compiler.phase;

import dev.weft.plugin.compiler.prepare.HoistCurrentThreadPhase;
import dev.weft.plugin.compiler.prepare.PruneIdleLoopsPhase;
import dev.weft.plugin.compiler.prepare.RareThrowsPhase;
import dev.weft.plugin.compiler.prepare.RemoveTemporariesPhase;
import java.util.ListIterator;
import jdk.graal.compiler.java.GraphBuilderPhase;
import jdk.graal.compiler.loop.phases.LoopFullUnrollPhase;
import jdk.graal.compiler.nodes.graphbuilderconf.GraphBuilderConfiguration;
import jdk.graal.compiler.phases.BasePhase;
import jdk.graal.compiler.phases.PhaseSuite;
import jdk.graal.compiler.phases.common.DeadCodeEliminationPhase;
import jdk.graal.compiler.phases.tiers.HighTierContext;
import jdk.graal.compiler.phases.tiers.LowTierContext;
import jdk.graal.compiler.phases.tiers.Suites;

/** Where Weft's phases go in Graal's pipeline. */
public final class WeftPhases {
    private WeftPhases() {}

    /** The parser for the method and for all that it inlines. */
    public static GraphBuilderPhase parser(GraphBuilderConfiguration configuration, Compilation compilation) {
        return new RelaxingParser(configuration, compilation.settings());
    }

    /** Adds the phases to suites that serve this one compilation. */
    public static void install(Suites suites, Compilation compilation) {
        addToHighTier(suites.getHighTier(), compilation);
        addToLowTier(suites.getLowTier());
    }

    public static void addToHighTier(PhaseSuite<HighTierContext> tier, Compilation compilation) {
        ListIterator<BasePhase<? super HighTierContext>> high = tier.findPhase(LoopFullUnrollPhase.class);
        high.previous();
        high.add(new RareThrowsPhase());
        high.add(new PruneIdleLoopsPhase());
        high.add(new HoistCurrentThreadPhase());
        high.add(new RemoveTemporariesPhase());
        high.add(compilation
                .replacement()
                .orElseGet(() -> new BlockPhase(compilation, new VectorizePhase(compilation))));
        high.add(new ContractPhase(compilation));
    }

    /** These leave alone a graph that has no kernel. */
    public static void addToLowTier(PhaseSuite<LowTierContext> tier) {
        ListIterator<BasePhase<? super LowTierContext>> low = tier.findPhase(DeadCodeEliminationPhase.class);
        low.previous();
        low.add(new ExpandKernelsPhase());
    }
}
