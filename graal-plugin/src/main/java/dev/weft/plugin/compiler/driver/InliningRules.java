package dev.weft.plugin.compiler.driver;

import dev.weft.plugin.compiler.lift.Region;
import java.util.ListIterator;
import java.util.stream.IntStream;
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
 * Graal's inlining, with two changes. It takes all {@link HelperCalls} that a type profile has resolved. And it leaves
 * other calls that have never been made: Graal would have pruned those with their branches, and inlining the code
 * behind every error message can take longer than all the rest of a compilation.
 */
final class InliningRules extends GreedyInliningPolicy {
    private final HelperCalls helpers;

    private InliningRules(HelperCalls helpers) {
        super(null);
        this.helpers = helpers;
    }

    static void install(PhaseSuite<HighTierContext> tier, HelperCalls helpers) {
        ListIterator<BasePhase<? super HighTierContext>> inlining = tier.findPhase(InliningPhase.class);
        if (inlining != null) {
            inlining.set(new InliningPhase(new InliningRules(helpers), CanonicalizerPhase.create()));
            inlining.add(new RehearseCallsPhase(helpers));
        }
    }

    @Override
    public Decision isWorthInlining(
            Replacements replacements, MethodInvocation call, InlineInfo callee, int depth, boolean fullyProcessed) {
        if (reachesEngine(call.callee())) {
            return Decision.NO;
        }
        if (InlineHelpers.hasRoom(callee.graph(), depth) && reachesOnlyHelpers(call.callee())) {
            return Decision.YES;
        }
        return call.probability() < Region.NEVER && !call.callee().shouldInline()
                ? Decision.NO
                : super.isWorthInlining(replacements, call, callee, depth, fullyProcessed);
    }

    private boolean reachesEngine(InlineInfo call) {
        return IntStream.range(0, call.numberOfMethods())
                .anyMatch(i -> helpers.isEngineOfLoop(
                        call.methodAt(i), call.invoke().asNode().getNodeSourcePosition()));
    }

    private boolean reachesOnlyHelpers(InlineInfo call) {
        return IntStream.range(0, call.numberOfMethods())
                .allMatch(i -> helpers.mustInline(
                        call.methodAt(i), call.invoke().asNode().getNodeSourcePosition()));
    }
}
