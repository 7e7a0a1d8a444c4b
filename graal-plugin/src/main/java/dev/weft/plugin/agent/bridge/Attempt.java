package dev.weft.plugin.agent.bridge;

import dev.weft.plugin.agent.report.Decision;
import java.util.List;
import java.util.Optional;
import jdk.vm.ci.hotspot.HotSpotNmethod;

/** How one compilation ended. */
public sealed interface Attempt {
    List<Decision> decisions();

    /** HotSpot throws the code away once nothing holds its stopwatch. Only code with scalar loops to compare has one. */
    record Installed(HotSpotNmethod code, Optional<Stopwatch> stopwatch, List<Decision> decisions) implements Attempt {}

    /** If it has plans, some loop could be vectorized, and a profile of other data may turn the decision. */
    record Declined(boolean hasPlans, List<Decision> decisions) implements Attempt {}

    /** It is transient if a later attempt may work, as when a class was loaded in mid-compilation. */
    record Failed(Throwable cause, boolean isTransient, List<Decision> decisions) implements Attempt {}
}
