package dev.weft.plugin.compiler.driver;

import java.util.List;
import jdk.graal.compiler.core.common.GraalOptions;
import jdk.graal.compiler.loop.phases.LoopSafepointEliminationPhase;
import jdk.graal.compiler.options.OptionKey;
import jdk.graal.compiler.options.OptionValues;

/**
 * Which of Graal's optimizations run. Weft answers for all the code that it installs, and the code around a kernel
 * takes little of the time. So it goes without those that reason about a loop's counter, where an overflow that Graal
 * overlooks costs a bounds check.
 */
public final class GraalOptimizations {
    private static final List<OptionKey<Boolean>> SWITCHED_OFF = List.of(
            // Replaces a loop's bounds checks by tests of the first and last index, and has misjudged indices that
            // wrap.
            GraalOptions.SpeculativeGuardMovement,
            // The same by other means. Graal runs it only in place of the above, so it is little tried.
            GraalOptions.LoopPredication,
            // Computes new limits for the counter, and applies only to loops that have lost their bounds checks.
            GraalOptions.PartialUnroll,
            // Multiplies the code, kernels included, to save a branch that is always predicted.
            GraalOptions.LoopUnswitch,
            // Saves an addition here and there.
            GraalOptions.ReassociateExpressions,
            // A third round of conditional elimination, on code that two have been over.
            GraalOptions.RawConditionalElimination,
            // Lets a loop of up to 2^32 iterations hold up every other thread.
            LoopSafepointEliminationPhase.Options.RemoveLoopSafepoints);

    private GraalOptimizations() {}

    /** Weft's options for Graal, except where the user has chosen otherwise. */
    public static OptionValues options(OptionValues chosen) {
        var values = OptionValues.newOptionMap();
        SWITCHED_OFF.forEach(optimization -> values.put(optimization, false));
        values.putAll(chosen.getMap());
        // Reports name lines, and inlining goes by where a call is made.
        values.put(GraalOptions.TrackNodeSourcePosition, true);
        return new OptionValues(values);
    }
}
