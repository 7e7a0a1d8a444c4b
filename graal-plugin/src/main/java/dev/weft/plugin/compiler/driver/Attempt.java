package dev.weft.plugin.compiler.driver;

import dev.weft.plugin.agent.report.Decision;
import java.util.List;
import jdk.vm.ci.hotspot.HotSpotNmethod;

/** How one compilation ended. */
public sealed interface Attempt {
    List<Decision> decisions();

    record Installed(HotSpotNmethod code, List<Decision> decisions) implements Attempt {}

    record Declined(List<Decision> decisions) implements Attempt {}

    /** It is transient if a later attempt may work, as when a class was loaded in mid-compilation. */
    record Failed(Throwable cause, boolean isTransient, List<Decision> decisions) implements Attempt {}
}
