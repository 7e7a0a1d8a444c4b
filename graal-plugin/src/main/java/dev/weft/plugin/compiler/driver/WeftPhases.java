package dev.weft.plugin.compiler.driver;

import dev.weft.plugin.compiler.floats.ContractPhase;
import dev.weft.plugin.compiler.floats.RelaxingParser;
import dev.weft.plugin.compiler.planning.Compilation;
import dev.weft.plugin.compiler.planning.LoopOutcome;
import dev.weft.plugin.compiler.prepare.EndRehearsalsPhase;
import dev.weft.plugin.compiler.prepare.HoistCurrentThreadPhase;
import dev.weft.plugin.compiler.prepare.PruneUnreachedPhase;
import dev.weft.plugin.compiler.prepare.RareThrowsPhase;
import dev.weft.plugin.compiler.prepare.RemoveTemporariesPhase;
import dev.weft.plugin.compiler.safeguard.FrequentThrowsPhase;
import dev.weft.plugin.compiler.safeguard.IsolateRawReadsPhase;
import dev.weft.plugin.compiler.splice.ExpandKernelsPhase;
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
import jdk.vm.ci.meta.ResolvedJavaMethod;

/** Where Weft's phases go in Graal's pipeline. */
public final class WeftPhases {
    private WeftPhases() {}

    /** The parser for the method and for all that it inlines. */
    public static GraphBuilderPhase parser(GraphBuilderConfiguration configuration, Compilation compilation) {
        return new RelaxingParser(configuration, compilation.settings());
    }

    /**
     * Adds the phases to suites that serve this one compilation beside C2.
     *
     * @return the start of the high tier, taken out of it, which is all that a method needs if it is declined
     */
    public static PhaseSuite<HighTierContext> install(Suites suites, Compilation compilation) {
        PhaseSuite<HighTierContext> high = suites.getHighTier();
        addToHighTier(high, compilation);
        addToLowTier(suites.getLowTier());

        PhaseSuite<HighTierContext> planning = new PhaseSuite<>();
        ListIterator<BasePhase<? super HighTierContext>> phases = high.findPhase(ContractPhase.class);
        phases.previous();
        while (phases.hasPrevious()) {
            planning.prependPhase(phases.previous());
            phases.remove();
        }
        high.prependPhase(new FrequentThrowsPhase());
        return planning;
    }

    /** Declines a method, without looking at it, if its earlier code has shown that C2 does better. */
    public static boolean declineAtOnce(ResolvedJavaMethod method, Compilation compilation) {
        boolean throwsOften = FrequentThrowsPhase.hasGivenUp(method);
        if (throwsOften) {
            compilation.report(new LoopOutcome.Declined(
                    method, 0, "it throws exceptions very often, and C2 makes those cheaper", ""));
        }
        return throwsOften;
    }

    public static void addToHighTier(PhaseSuite<HighTierContext> tier, Compilation compilation) {
        ListIterator<BasePhase<? super HighTierContext>> high = tier.findPhase(LoopFullUnrollPhase.class);
        high.previous();
        high.add(new PruneUnreachedPhase());
        high.add(new RareThrowsPhase());
        high.add(new HoistCurrentThreadPhase());
        high.add(new RemoveTemporariesPhase());
        high.add(compilation.phase());
        high.add(new EndRehearsalsPhase());
        high.add(new ContractPhase(compilation.target()));
    }

    /** These suit any graph, with a kernel or without. */
    public static void addToLowTier(PhaseSuite<LowTierContext> tier) {
        tier.prependPhase(new IsolateRawReadsPhase());
        ListIterator<BasePhase<? super LowTierContext>> low = tier.findPhase(DeadCodeEliminationPhase.class);
        low.previous();
        low.add(new ExpandKernelsPhase());
    }
}
