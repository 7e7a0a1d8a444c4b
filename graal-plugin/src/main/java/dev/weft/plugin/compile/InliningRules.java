package dev.weft.plugin.compile;

import dev.weft.plugin.lift.Region;
import java.util.ListIterator;
import jdk.graal.compiler.nodes.spi.Replacements;
import jdk.graal.compiler.phases.BasePhase;
import jdk.graal.compiler.phases.PhaseSuite;
import jdk.graal.compiler.phases.common.CanonicalizerPhase;
import jdk.graal.compiler.phases.common.inlining.InliningPhase;
import jdk.graal.compiler.phases.common.inlining.info.InlineInfo;
import jdk.graal.compiler.phases.common.inlining.policy.GreedyInliningPolicy;
import jdk.graal.compiler.phases.common.inlining.walker.MethodInvocation;
import jdk.graal.compiler.phases.tiers.HighTierContext;

/**
 * Graal's inlining, but for calls that have never been made. Graal would have pruned those with their branches, and
 * inlining the code behind every error message can take longer than all the rest of a compilation.
 */
final class SkipIdleCalls extends GreedyInliningPolicy {
    private SkipIdleCalls() {
        super(null);
    }

    static void install(PhaseSuite<HighTierContext> tier) {
        ListIterator<BasePhase<? super HighTierContext>> inlining = tier.findPhase(InliningPhase.class);
        if (inlining != null) {
            inlining.set(new InliningPhase(new SkipIdleCalls(), CanonicalizerPhase.create()));
        }
    }

    @Override
    public Decision isWorthInlining(
            Replacements replacements, MethodInvocation call, InlineInfo callee, int depth, boolean fullyProcessed) {
        return call.probability() < Region.NEVER && !call.callee().shouldInline()
                ? Decision.NO
                : super.isWorthInlining(replacements, call, callee, depth, fullyProcessed);
    }
}
