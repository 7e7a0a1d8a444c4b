package dev.weft.plugin.compiler.driver;

import dev.weft.plugin.agent.screen.Screen;
import dev.weft.plugin.compiler.lift.Region;
import dev.weft.plugin.compiler.prepare.RareThrowsPhase;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import jdk.graal.compiler.nodes.GraphState;
import jdk.graal.compiler.nodes.Invoke;
import jdk.graal.compiler.nodes.StructuredGraph;
import jdk.graal.compiler.nodes.cfg.ControlFlowGraph;
import jdk.graal.compiler.nodes.cfg.HIRBlock;
import jdk.graal.compiler.nodes.java.MethodCallTargetNode;
import jdk.graal.compiler.phases.BasePhase;
import jdk.graal.compiler.phases.tiers.HighTierContext;
import jdk.vm.ci.meta.JavaTypeProfile;
import jdk.vm.ci.meta.ResolvedJavaMethod;

/**
 * Hides from Graal's inliner the calls that it would turn down. It parses each callee, and all that this calls in turn,
 * before it decides, and that would be a third of a compilation.
 */
final class SpareInlinerPhase extends BasePhase<HighTierContext> {
    /** For each call of the method. */
    private static final double RAREST = 1e-4;

    private final HelperCalls helpers;

    SpareInlinerPhase(HelperCalls helpers) {
        this.helpers = helpers;
    }

    @Override
    public Optional<NotApplicable> notApplicableTo(GraphState state) {
        return ALWAYS_APPLICABLE;
    }

    @Override
    protected void run(StructuredGraph graph, HighTierContext context) {
        List<Invoke> calls = RehearseCallsPhase.callsIn(graph);
        if (calls.isEmpty()) {
            return;
        }
        ControlFlowGraph cfg = Region.controlFlow(graph);
        Set<HIRBlock> returning = RareThrowsPhase.returningBlocks(cfg, context.getMetaAccess());
        for (Invoke call : calls) {
            HIRBlock block = cfg.blockFor(call.asNode());
            boolean onlyThrows = !returning.contains(block) && block.getLoop() == null;
            boolean isRare = onlyThrows || block.getRelativeFrequency() < RAREST;
            if (callees(call).stream().allMatch(callee -> staysACall(callee, call, isRare))) {
                call.setUseForInlining(false);
            }
        }
    }

    private boolean staysACall(ResolvedJavaMethod callee, Invoke call, boolean isRare) {
        var site = call.asNode().getNodeSourcePosition();
        boolean isLarge = callee.getCodeSize() > Screen.LARGEST_HELPER && !callee.shouldBeInlined();
        return LeaveMessages.isOne(callee, site)
                || helpers.isEngineOfLoop(callee, site)
                || ((isRare || isLarge) && !helpers.mustInline(callee, site));
    }

    private static List<ResolvedJavaMethod> callees(Invoke call) {
        JavaTypeProfile profile = ((MethodCallTargetNode) call.callTarget()).getTypeProfile();
        if (call.getInvokeKind().isDirect() || profile == null || profile.getTypes().length == 0) {
            return List.of(call.getTargetMethod());
        }
        return Arrays.stream(profile.getTypes())
                .map(met -> met.getType().resolveConcreteMethod(call.getTargetMethod(), call.getContextType()))
                .filter(Objects::nonNull)
                .toList();
    }
}
