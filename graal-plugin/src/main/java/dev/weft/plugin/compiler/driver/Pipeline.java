package dev.weft.plugin.compiler.driver;

import dev.weft.plugin.agent.bridge.Linking;
import dev.weft.plugin.agent.hotspot.Debuggers;
import dev.weft.plugin.compiler.planning.Compilation;
import dev.weft.plugin.compiler.tables.ConstantFields;
import dev.weft.targets.graal.GraalTarget;
import jdk.graal.compiler.code.CompilationResult;
import jdk.graal.compiler.debug.DebugContext;
import jdk.graal.compiler.hotspot.HotSpotBackend;
import jdk.graal.compiler.hotspot.HotSpotCompilationIdentifier;
import jdk.graal.compiler.hotspot.HotSpotGraalCompiler;
import jdk.graal.compiler.hotspot.meta.HotSpotProviders;
import jdk.graal.compiler.hotspot.phases.OnStackReplacementPhase;
import jdk.graal.compiler.java.GraphBuilderPhase;
import jdk.graal.compiler.lir.asm.CompilationResultBuilderFactory;
import jdk.graal.compiler.lir.phases.LIRSuites;
import jdk.graal.compiler.nodes.StructuredGraph;
import jdk.graal.compiler.nodes.graphbuilderconf.GraphBuilderConfiguration;
import jdk.graal.compiler.nodes.spi.StableProfileProvider;
import jdk.graal.compiler.options.OptionValues;
import jdk.graal.compiler.phases.OptimisticOptimizations;
import jdk.graal.compiler.phases.PhaseSuite;
import jdk.graal.compiler.phases.common.DeadCodeEliminationPhase;
import jdk.graal.compiler.phases.tiers.HighTierContext;
import jdk.graal.compiler.phases.tiers.LowTierContext;
import jdk.graal.compiler.phases.tiers.MidTierContext;
import jdk.graal.compiler.phases.tiers.Suites;
import jdk.vm.ci.hotspot.HotSpotCompilationRequest;
import jdk.vm.ci.hotspot.HotSpotNmethod;
import jdk.vm.ci.hotspot.HotSpotResolvedJavaMethod;
import jdk.vm.ci.meta.ProfilingInfo;

/** Graal's own sequence of steps for one method, cut after Weft's phases, where most compilations can stop. */
final class Pipeline implements AutoCloseable {
    private final HotSpotBackend backend;
    private final HotSpotProviders providers;
    private final HotSpotCompilationRequest request;
    private final DebugContext debug;
    private final StructuredGraph graph;
    private final ProfilingInfo profile;
    private final OptimisticOptimizations optimism;
    private final PhaseSuite<HighTierContext> parser;
    private final HelperCalls helpers;
    private final Suites suites;
    private final PhaseSuite<HighTierContext> planning;
    private final Compilation compilation;

    Pipeline(
            HotSpotGraalCompiler compiler,
            OptionValues options,
            HotSpotResolvedJavaMethod method,
            int entryBci,
            Linking linking,
            Compilation compilation,
            Runnable checkpoint) {
        backend = compiler.getGraalRuntime().getHostBackend();
        HotSpotProviders all = backend.getProviders();
        providers = compilation.settings().alwaysCheckTables()
                ? all.copyWith(new ConstantFields(all.getConstantFieldProvider()))
                : all;
        request = new HotSpotCompilationRequest(method, entryBci, 0L);
        var id = new HotSpotCompilationIdentifier(request);
        debug = new DebugContext.Builder(options, compiler.getDebugHandlersFactories())
                .description(new DebugContext.Description(method, id.toString()))
                .compilationListener(new BeforeEachPhase(checkpoint))
                .build();
        graph = compiler.createGraph(method, entryBci, new StableProfileProvider(), id, options, debug);
        profile = graph.getProfileProvider().getProfilingInfo(method, !graph.isOSR(), graph.isOSR());
        // A branch that was never taken is a select to Weft, but a way out of the loop once it is pruned.
        optimism = new OptimisticOptimizations(profile, options)
                .remove(OptimisticOptimizations.Optimization.RemoveNeverExecutedCode);
        helpers = new HelperCalls(method);
        parser = parser(method, linking, compilation, compiler.getGraalRuntime().getVMConfig().alwaysSafeConstructors);
        suites = providers.getSuites().getDefaultSuites(options, backend.getTarget().arch);
        InliningRules.install(suites.getHighTier(), helpers);
        planning = WeftPhases.install(suites, compilation);
        this.compilation = compilation;
    }

    private PhaseSuite<HighTierContext> parser(
            HotSpotResolvedJavaMethod method, Linking linking, Compilation compilation, boolean safeConstructors) {
        PhaseSuite<HighTierContext> suite =
                providers.getSuites().getDefaultGraphBuilderSuite().copy();
        var position = suite.findPhase(GraphBuilderPhase.class);
        GraphBuilderConfiguration configuration = ((GraphBuilderPhase) position.previous())
                .getGraphBuilderConfig()
                .withNodeSourcePosition(true)
                .withRetainLocalVariables(Debuggers.mayRestartFrames())
                .withEagerResolving(linking != Linking.NONE)
                .copy();
        configuration.getPlugins().prependInlineInvokePlugin(new LeaveMessages());
        configuration.getPlugins().appendInlineInvokePlugin(new InlineHelpers(helpers));
        configuration.getPlugins().appendNodePlugin(new InlineBlocks(method, helpers));
        configuration.getPlugins().appendNodePlugin(new ExpectBufferClasses(helpers));
        if (linking == Linking.LOAD) {
            configuration.getPlugins().setClassInitializationPlugin(new LoadWithoutInitializing());
        }
        position.set(WeftPhases.parser(
                safeConstructors ? configuration.withAlwaysSafeConstructors() : configuration, compilation));
        if (graph.isOSR()) {
            suite.appendPhase(new OnStackReplacementPhase());
        }
        suite.appendPhase(new SpareInlinerPhase(helpers));
        return suite;
    }

    /** Goes as far as Weft's phases, which leave their findings in the compilation. */
    void plan() {
        if (WeftPhases.declineAtOnce(graph.method(), compilation)) {
            return;
        }
        HighTierContext context = new HighTierContext(providers, parser, optimism);
        parser.apply(graph, context);
        new DeadCodeEliminationPhase().apply(graph);
        planning.apply(graph, context);
    }

    /** Runs the remaining phases, and makes the code the method's own in place of any other compiler's. */
    HotSpotNmethod install(GraalTarget target) {
        suites.getHighTier().apply(graph, new HighTierContext(providers, parser, optimism));
        suites.getMidTier().apply(graph, new MidTierContext(providers, backend, optimism, profile));
        suites.getLowTier().apply(graph, new LowTierContext(providers, backend));

        LIRSuites lirSuites = providers.getSuites().getDefaultLIRSuites(graph.getOptions());
        target.addPhases(lirSuites);
        CompilationResult result = new CompilationResult(graph.compilationId());
        result.setEntryBCI(graph.getEntryBCI());
        backend.emitBackEnd(
                graph, null, graph.method(), result, CompilationResultBuilderFactory.Default, null, null, lirSuites);
        return (HotSpotNmethod) backend.createInstalledCode(debug, graph.method(), request, result, null, true);
    }

    @Override
    public void close() {
        debug.close();
    }
}
