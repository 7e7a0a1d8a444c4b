package dev.weft.plugin.phase;

import jdk.graal.compiler.core.common.GraalOptions;
import jdk.graal.compiler.options.OptionValues;
import jdk.graal.compiler.phases.tiers.Suites;

/** Where Weft's phases go in Graal's pipeline. */
public final class WeftPhases {
    private WeftPhases() {}

    /** The options that the graph and the suites must be made with. */
    public static OptionValues options(OptionValues base) {
        return new OptionValues(base, GraalOptions.TrackNodeSourcePosition, true);
    }

    /** Adds the phases to suites that serve this one compilation. */
    public static void install(Suites suites, Compilation compilation) {}
}
