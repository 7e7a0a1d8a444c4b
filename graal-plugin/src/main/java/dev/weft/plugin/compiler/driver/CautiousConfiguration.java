package dev.weft.plugin.compiler.driver;

import dev.weft.plugin.compiler.prepare.EscapeAnalysisPhase;
import jdk.graal.compiler.core.phases.CommunityCompilerConfiguration;
import jdk.graal.compiler.core.phases.HighTier;
import jdk.graal.compiler.core.phases.LowTier;
import jdk.graal.compiler.core.phases.MidTier;
import jdk.graal.compiler.nodes.graphbuilderconf.GraphBuilderConfiguration.Plugins;
import jdk.graal.compiler.options.OptionValues;
import jdk.graal.compiler.phases.common.BoxNodeOptimizationPhase;
import jdk.graal.compiler.phases.common.LockEliminationPhase;
import jdk.graal.compiler.phases.common.OptimizeOffsetAddressPhase;
import jdk.graal.compiler.virtual.phases.ea.FinalPartialEscapePhase;
import jdk.vm.ci.code.Architecture;

/** Graal's community configuration, less what {@link GraalOptimizations} has no option to switch off. */
public class CautiousConfiguration extends CommunityCompilerConfiguration {
    @Override
    public HighTier createHighTier(OptionValues options) {
        HighTier tier = super.createHighTier(options);
        // Shares boxes of one value, which code around a kernel seldom has.
        tier.removePhase(BoxNodeOptimizationPhase.class);
        var escapeAnalysis = tier.findPhase(FinalPartialEscapePhase.class);
        if (escapeAnalysis != null) {
            escapeAnalysis.set(new EscapeAnalysisPhase(escapeAnalysis.previous()));
        }
        return tier;
    }

    @Override
    public MidTier createMidTier(OptionValues options) {
        MidTier tier = super.createMidTier(options);
        // Merges neighbouring locks, and mixes up the two when it checks that their guards allow that.
        tier.removePhase(LockEliminationPhase.class);
        return tier;
    }

    @Override
    public LowTier createLowTier(OptionValues options, Architecture architecture) {
        LowTier tier = super.createLowTier(options, architecture);
        // Widens an index before the addition, on the word of the loop analysis that the counter cannot wrap.
        tier.removePhase(OptimizeOffsetAddressPhase.class);
        return tier;
    }

    @Override
    public void registerGraphBuilderPlugins(Architecture architecture, Plugins plugins, OptionValues options) {
        plugins.appendNodePlugin(new ExactPowers());
    }
}
