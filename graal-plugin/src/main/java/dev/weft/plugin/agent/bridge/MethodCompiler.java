package dev.weft.plugin.agent.bridge;

import jdk.vm.ci.hotspot.HotSpotResolvedJavaMethod;

/** The compiler, as seen from outside its class loader. */
public interface MethodCompiler {
    /** Compiles for an ordinary call if {@code entryBci} is -1, and otherwise for a loop that is running there. */
    Attempt optimize(HotSpotResolvedJavaMethod method, int entryBci, Linking linking);
}
