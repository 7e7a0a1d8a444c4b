package dev.weft.plugin.compiler.toptier;

import dev.weft.lowering.Outcome;
import dev.weft.lowering.target.Target;
import dev.weft.plugin.agent.hotspot.Jvmci;
import dev.weft.plugin.agent.options.Options;
import dev.weft.plugin.agent.report.Decisions;
import dev.weft.plugin.agent.report.Reporter;
import dev.weft.plugin.agent.runtime.Environment;
import dev.weft.plugin.agent.screen.Screen;
import dev.weft.plugin.compiler.driver.CautiousConfiguration;
import dev.weft.plugin.compiler.driver.LoopDecisions;
import dev.weft.plugin.compiler.driver.WeftPhases;
import dev.weft.plugin.compiler.planning.Compilation;
import dev.weft.targets.graal.GraalTarget;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import jdk.graal.compiler.core.common.RetryableBailoutException;
import jdk.graal.compiler.core.phases.HighTier;
import jdk.graal.compiler.core.phases.LowTier;
import jdk.graal.compiler.lir.phases.AllocationPhase.AllocationContext;
import jdk.graal.compiler.lir.phases.LIRPhaseSuite;
import jdk.graal.compiler.lir.phases.LIRSuites;
import jdk.graal.compiler.lir.phases.PostAllocationOptimizationPhase.PostAllocationOptimizationContext;
import jdk.graal.compiler.nodes.GraphState;
import jdk.graal.compiler.nodes.StructuredGraph;
import jdk.graal.compiler.options.OptionValues;
import jdk.graal.compiler.phases.BasePhase;
import jdk.graal.compiler.phases.PhaseSuite;
import jdk.graal.compiler.phases.tiers.HighTierContext;
import jdk.vm.ci.code.Architecture;
import jdk.vm.ci.code.BailoutException;
import jdk.vm.ci.hotspot.HotSpotResolvedJavaMethod;

/** The configuration in which a method that passes the screen gets a high tier with Weft's phases. */
final class WeftConfiguration extends CautiousConfiguration {
    private final GraalTarget target;
    private final Options options;
    private final Reporter reporter;
    private final PendingReports pending;
    /** By name, so that no class is kept alive. */
    private final Set<String> failed = ConcurrentHashMap.newKeySet();

    private WeftConfiguration(GraalTarget target, Options options, Reporter reporter) {
        this.target = target;
        this.options = options;
        this.reporter = reporter;
        this.pending = new PendingReports(reporter);
    }

    static CautiousConfiguration create() {
        Options options = Options.parse(System.getProperties());
        // Where Weft cannot work, the agent has said why.
        return Environment.target(options) instanceof Outcome.Done<Target>(GraalTarget target)
                ? new WeftConfiguration(target, options, new Reporter(options, System.err))
                : new CautiousConfiguration();
    }

    @Override
    public HighTier createHighTier(OptionValues graalOptions) {
        HighTier tier = super.createHighTier(graalOptions);
        PhaseSuite<HighTierContext> plain = tier.copy();
        plain.getPhases().forEach(phase -> remove(tier, phase));
        tier.appendPhase(new ChooseHighTier(plain));
        return tier;
    }

    @Override
    public LowTier createLowTier(OptionValues graalOptions, Architecture architecture) {
        LowTier tier = super.createLowTier(graalOptions, architecture);
        WeftPhases.addToLowTier(tier);
        return tier;
    }

    @Override
    public LIRPhaseSuite<AllocationContext> createAllocationStage(OptionValues graalOptions) {
        return backEnd(graalOptions).getAllocationStage();
    }

    @Override
    public LIRPhaseSuite<PostAllocationOptimizationContext> createPostAllocationOptimizationStage(
            OptionValues graalOptions) {
        return backEnd(graalOptions).getPostAllocationOptimizationStage();
    }

    private LIRSuites backEnd(OptionValues graalOptions) {
        LIRSuites suites = new LIRSuites(
                new LIRPhaseSuite<>(),
                super.createAllocationStage(graalOptions),
                super.createPostAllocationOptimizationStage(graalOptions),
                new LIRPhaseSuite<>());
        target.addPhases(suites);
        return suites;
    }

    @SuppressWarnings("unchecked")
    private static void remove(HighTier tier, BasePhase<? super HighTierContext> phase) {
        tier.removePhase((Class<? extends BasePhase<? super HighTierContext>>) phase.getClass());
    }

    private boolean isCandidate(HotSpotResolvedJavaMethod method) {
        Module module = Jvmci.holder(method).getModule();
        return !module.equals(HighTier.class.getModule())
                && options.allows(method.getDeclaringClass().toClassName(), method.getName())
                && !failed.contains(Decisions.name(method))
                && Screen.examine(method) instanceof Screen.Candidate;
    }

    /** Graal builds its suites before it says which method they are for. */
    private final class ChooseHighTier extends BasePhase<HighTierContext> {
        private final PhaseSuite<HighTierContext> plain;

        ChooseHighTier(PhaseSuite<HighTierContext> plain) {
            this.plain = plain;
        }

        @Override
        public Optional<NotApplicable> notApplicableTo(GraphState state) {
            return plain.notApplicableTo(state);
        }

        @Override
        public boolean checkContract() {
            return false;
        }

        @Override
        protected void run(StructuredGraph graph, HighTierContext context) {
            if (!(graph.method() instanceof HotSpotResolvedJavaMethod method) || !isCandidate(method)) {
                plain.apply(graph, context);
                return;
            }
            Compilation compilation = Compilation.toRun(target, options.settings());
            PhaseSuite<HighTierContext> tier = plain.copy();
            WeftPhases.addToHighTier(tier, compilation);
            try {
                tier.apply(
                        graph, options.relaxesRounding() ? Reparser.parseAgain(graph, context, compilation) : context);
            } catch (BailoutException e) {
                throw e;
            } catch (RuntimeException | Error e) {
                failed.add(Decisions.name(method));
                reporter.report(Decisions.failed(method, e));
                throw new RetryableBailoutException(e, "Weft failed, so the next attempt goes without it");
            }
            pending.add(graph.compilationId(), LoopDecisions.of(method, compilation));
        }
    }
}
