package dev.weft.plugin.compiler.toptier;

import dev.weft.plugin.agent.runtime.Environment;
import jdk.graal.compiler.core.Instrumentation;
import jdk.graal.compiler.hotspot.CommunityCompilerConfigurationFactory;
import jdk.graal.compiler.hotspot.CompilerConfigurationFactory;
import jdk.graal.compiler.options.OptionValues;
import jdk.graal.compiler.phases.tiers.CompilerConfiguration;

/** What {@code -Djdk.graal.CompilerConfiguration=weft} selects. */
public final class WeftConfigurationFactory extends CompilerConfigurationFactory {
    /** Under all of Graal's own, so that it is used only when it is named. */
    private static final int PRIORITY = -1;

    public WeftConfigurationFactory() {
        super(Environment.TOP_TIER_CONFIGURATION, "Graal Community compiler with Weft", PRIORITY);
    }

    @Override
    public CompilerConfiguration createCompilerConfiguration() {
        return WeftConfiguration.create();
    }

    @Override
    public Instrumentation createInstrumentation(OptionValues options) {
        return new CommunityCompilerConfigurationFactory().createInstrumentation(options);
    }

    @Override
    public BackendMap createBackendMap() {
        return new DefaultBackendMap(CommunityCompilerConfigurationFactory.NAME);
    }
}
