package dev.weft.plugin.tools.explain;

import dev.weft.lowering.Settings;
import dev.weft.lowering.target.Target;
import dev.weft.plugin.agent.bridge.Linking;
import dev.weft.plugin.agent.report.Decision;
import dev.weft.plugin.agent.report.Decisions;
import dev.weft.plugin.agent.screen.BytecodeLoop;
import dev.weft.plugin.agent.screen.Screen;
import dev.weft.plugin.compiler.driver.Graal;
import dev.weft.plugin.compiler.driver.LoopDecisions;
import dev.weft.plugin.compiler.planning.Compilation;
import dev.weft.plugin.compiler.planning.LoopOutcome;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import jdk.vm.ci.hotspot.HotSpotResolvedJavaMethod;
import jdk.vm.ci.meta.ResolvedJavaType;

/** Runs methods through Weft's phases without a profile, and installs nothing. */
public final class Explainer {
    private final Graal graal = new Graal();
    private final Target target;
    private final Settings settings;
    private final Linking linking;

    public Explainer(Target target, Settings settings, Linking linking) {
        this.target = target;
        this.settings = settings;
        this.linking = linking;
    }

    public static boolean hasSomethingToExplain(HotSpotResolvedJavaMethod method) {
        return !BytecodeLoop.of(method).isEmpty() || Screen.isBlock(method);
    }

    /** The loops of a method, with those of the helpers that it inlines. */
    public List<Finding> explain(HotSpotResolvedJavaMethod method) {
        List<Finding> findings = inspect(method, true);
        List<Screen.Verdict> loops = Screen.examineCold(method);
        boolean looksTaken =
                findings.stream().anyMatch(finding -> finding.decision().verdict() instanceof Decision.Optimized);
        return looksTaken && !loops.isEmpty() && !isNominated(method, loops) ? screenedOut(method, loops) : findings;
    }

    /** The method's own loops. This is for whole jars, so it spares Graal the loops that the screen can judge. */
    public List<Finding> survey(HotSpotResolvedJavaMethod method) {
        List<Screen.Verdict> loops = Screen.examineCold(method);
        return isNominated(method, loops) ? inspect(method, false) : screenedOut(method, loops);
    }

    private static boolean isNominated(HotSpotResolvedJavaMethod method, List<Screen.Verdict> loops) {
        return Screen.isBlock(method) || loops.stream().anyMatch(Screen.Candidate.class::isInstance);
    }

    private static List<Finding> screenedOut(HotSpotResolvedJavaMethod method, List<Screen.Verdict> loops) {
        return loops.stream()
                .map(Screen.Rejected.class::cast)
                .map(loop -> new Finding(
                        Places.of(method, method, Decisions.line(method, loop.bci()), loop.bci()),
                        Decisions.declined(method, loop.bci(), loop.reason()),
                        List.of(),
                        loop.cause() != Screen.Cause.NO_ARRAYS,
                        false))
                .toList();
    }

    private List<Finding> inspect(HotSpotResolvedJavaMethod method, boolean withHelpers) {
        if (method.getCodeSize() > Screen.LARGEST_METHOD) {
            return declined(method, Screen.tooLarge(method.getCodeSize()));
        }
        Compilation compilation = Compilation.toInspect(target, settings);
        try {
            if (linking == Linking.INITIALIZE) {
                method.getDeclaringClass().initialize();
            }
            graal.inspect(method, linking, compilation);
        } catch (RuntimeException | Error e) {
            return Stream.iterate((Throwable) e, cause -> cause != null, Throwable::getCause)
                    .filter(LinkageError.class::isInstance)
                    .findFirst()
                    .map(cause -> declined(method, "it " + ClassPath.describe(cause)))
                    .orElse(aboutTheWhole(method, Decisions.failed(method, e)));
        }
        List<Finding> findings = compilation.outcomes().stream()
                .filter(outcome ->
                        withHelpers || outcome.method().equals(method) || outcome instanceof LoopOutcome.Planned)
                .sorted(Comparator.comparingInt(LoopOutcome::line).thenComparingInt(LoopOutcome::bci))
                .map(outcome -> finding(
                        method,
                        Places.of(method, outcome.method(), outcome.line(), outcome.bci()),
                        LoopDecisions.of(method, outcome, compilation.worthwhile()),
                        outcome instanceof LoopOutcome.Planned plan ? plan.listing() : List.of()))
                .distinct()
                .toList();
        return findings.isEmpty() ? declined(method, LoopDecisions.NOTHING_TO_IMPROVE) : findings;
    }

    private static List<Finding> declined(HotSpotResolvedJavaMethod method, String reason) {
        return aboutTheWhole(method, Decisions.declined(method, 0, reason));
    }

    private static List<Finding> aboutTheWhole(HotSpotResolvedJavaMethod method, Decision decision) {
        return List.of(finding(method, Places.of(method, method, decision.line(), 0), decision, List.of()));
    }

    private static Finding finding(
            HotSpotResolvedJavaMethod method, String place, Decision decision, List<String> listing) {
        ResolvedJavaType holder = method.getDeclaringClass();
        return new Finding(
                place, decision, listing, true, !holder.isInitialized() && holder.getClassInitializer() != null);
    }
}
