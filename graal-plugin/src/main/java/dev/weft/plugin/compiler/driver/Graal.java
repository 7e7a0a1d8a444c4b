package dev.weft.plugin.compiler.driver;

import dev.weft.plugin.agent.bridge.Linking;
import dev.weft.plugin.agent.hotspot.Debuggers;
import dev.weft.plugin.agent.hotspot.Jvmci;
import dev.weft.plugin.agent.hotspot.JvmciInternals;
import dev.weft.plugin.compiler.planning.Compilation;
import jdk.graal.compiler.core.common.util.CompilationAlarm;
import jdk.graal.compiler.hotspot.CommunityCompilerConfigurationFactory;
import jdk.graal.compiler.hotspot.HotSpotGraalCompiler;
import jdk.graal.compiler.hotspot.HotSpotGraalCompilerFactory;
import jdk.graal.compiler.hotspot.aarch64.AArch64HotSpotBackendFactory;
import jdk.graal.compiler.hotspot.amd64.AMD64HotSpotBackendFactory;
import jdk.graal.compiler.hotspot.meta.HotSpotExceptionDispatchPlugin;
import jdk.graal.compiler.options.OptionValues;
import jdk.graal.compiler.phases.tiers.CompilerConfiguration;
import jdk.graal.compiler.vector.replacements.vectorapi.VectorAPIIntrinsics;
import jdk.vm.ci.hotspot.HotSpotResolvedJavaMethod;
import jdk.vm.ci.runtime.JVMCICompiler;

/** An instance of Graal that HotSpot does not know about: it compiles only what Weft gives it. */
public final class Graal {
    /** Later updates of JDK 25 for AArch64 dropped this way of patching. Graal only compares with it. */
    private static final String DROPPED_CONSTANT = "NMethodPatchingType::conc_data_patch";

    private final HotSpotGraalCompiler compiler;
    private final OptionValues options;

    /** Loads Graal, which takes a second or so. */
    public Graal() {
        GraalRoots.forestallCleaner();
        if (Jvmci.architecture().getName().equals("aarch64")) {
            JvmciInternals.supplyConstant(DROPPED_CONSTANT, -1);
        }
        options = new OptionValues(
                GraalOptimizations.options(GraalOptionNames.parse(System.getProperties())),
                HotSpotExceptionDispatchPlugin.Options.HotSpotPostOnExceptions,
                Debuggers.mayWatchExceptions(),
                // A process that was suspended would look stuck, and weft.timeout ends a compilation that is.
                CompilationAlarm.Options.CompilationNoProgressPeriod,
                0.0,
                // The screen leaves such code to C2, so its plugins need not be loaded.
                VectorAPIIntrinsics.Options.OptimizeVectorAPI,
                false);
        compiler = HotSpotGraalCompilerFactory.createCompiler("Weft", Jvmci.runtime(), options, new Factory());
        // JVMCI allows intrinsics only in the JDK's class loaders, but Graal's snippets are built from its own.
        Module graal = HotSpotGraalCompiler.class.getModule();
        compiler.getGraalRuntime()
                .getHostProviders()
                .getGraphBuilderPlugins()
                .getInvocationPlugins()
                .registerIntrinsificationPredicate(
                        type -> Jvmci.mirror(type).getModule().equals(graal));
    }

    /** Takes a method as far as Weft's phases, which leave their findings in the compilation. Installs nothing. */
    public void inspect(HotSpotResolvedJavaMethod method, Linking linking, Compilation compilation) {
        try (Pipeline pipeline = begin(method, JVMCICompiler.INVOCATION_ENTRY_BCI, linking, compilation, () -> {})) {
            pipeline.plan();
        }
    }

    Pipeline begin(
            HotSpotResolvedJavaMethod method,
            int entryBci,
            Linking linking,
            Compilation compilation,
            Runnable checkpoint) {
        return new Pipeline(compiler, options, method, entryBci, linking, compilation, checkpoint);
    }

    private static final class Factory extends CommunityCompilerConfigurationFactory {
        @Override
        public CompilerConfiguration createCompilerConfiguration() {
            return new CautiousConfiguration();
        }

        /** Graal's own map would load the back end of every architecture. */
        @Override
        public BackendMap createBackendMap() {
            return architecture -> architecture.getName().equals("aarch64")
                    ? new AArch64HotSpotBackendFactory()
                    : new AMD64HotSpotBackendFactory();
        }
    }
}
