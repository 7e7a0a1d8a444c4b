package dev.weft.plugin.compiler.driver;

import dev.weft.plugin.agent.options.JdkClasses;
import dev.weft.plugin.agent.report.Decision;
import dev.weft.plugin.agent.report.Decisions;
import dev.weft.plugin.compiler.planning.Compilation;
import dev.weft.plugin.compiler.planning.LoopOutcome;
import java.util.List;
import jdk.vm.ci.meta.ResolvedJavaMethod;

/** Words what a compilation has found. */
public final class LoopDecisions {
    public static final String NOTHING_TO_IMPROVE = "it has no loop or straight-line code that Weft can improve";

    private LoopDecisions() {}

    /** The decisions on a method that has been through Weft's phases. There is always one. */
    public static List<Decision> of(ResolvedJavaMethod root, Compilation compilation) {
        List<Decision> decisions = compilation.outcomes().stream()
                .map(outcome -> of(root, outcome, compilation.worthwhile()))
                .distinct()
                .toList();
        return decisions.isEmpty() ? List.of(Decisions.declined(root, 0, NOTHING_TO_IMPROVE)) : decisions;
    }

    /** The decision on a loop of {@code root}, or of a helper that it inlined. */
    public static Decision of(ResolvedJavaMethod root, LoopOutcome outcome, boolean installed) {
        String where = outcome.method().equals(root) ? "" : "in " + Decisions.name(outcome.method()) + ": ";
        Decision.Verdict verdict =
                switch (outcome) {
                    case LoopOutcome.Planned plan
                    when installed -> new Decision.Optimized(plan.passes(), plan.speedUp());
                    case LoopOutcome.Planned _ ->
                        new Decision.Declined(
                                where
                                        + "the loop can be vectorized, but the method as a whole would gain too little over C2",
                                "");
                    case LoopOutcome.Declined declined ->
                        new Decision.Declined(where + declined.reason(), hint(declined));
                };
        return new Decision(Decisions.name(root), outcome.line(), verdict);
    }

    /** Nobody can rewrite a loop of the JDK's, and the floating-point options do not reach it. */
    private static String hint(LoopOutcome.Declined declined) {
        return JdkClasses.contains(declined.method().getDeclaringClass().toClassName()) ? "" : declined.hint();
    }
}
