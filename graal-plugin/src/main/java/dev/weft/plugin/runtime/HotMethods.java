package dev.weft.plugin.runtime;

import dev.weft.plugin.boot.PluginLoader;
import dev.weft.plugin.hotspot.HotSpot;
import dev.weft.plugin.hotspot.Jvmci;
import dev.weft.plugin.hotspot.Nmethod;
import dev.weft.plugin.screen.Screen;
import java.lang.instrument.Instrumentation;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import jdk.vm.ci.hotspot.HotSpotResolvedJavaMethod;

/** Lets HotSpot judge what is hot: a method is, when C2 has compiled it or inlined it. */
final class HotMethods {
    private static final int MOST_REMEMBERED = 200_000;

    private final HotSpot vm;
    private final Instrumentation instrumentation;
    private final PluginLoader loader = (PluginLoader) HotMethods.class.getClassLoader();
    /** Only saves time. An address may be used again, so a method that C2 compiles by itself is never skipped. */
    private final Set<Long> unpromising = new HashSet<>();

    HotMethods(HotSpot vm, Instrumentation instrumentation) {
        this.vm = vm;
        this.instrumentation = instrumentation;
    }

    /** The hot methods in some new code that have run a loop, or are large enough for a cipher's block. */
    List<HotSpotResolvedJavaMethod> in(List<Nmethod> fresh) {
        if (unpromising.size() > MOST_REMEMBERED) {
            unpromising.clear();
        }
        Set<Long> hot = new HashSet<>();
        for (Nmethod code : fresh) {
            if (code.tier() == Nmethod.TOP_TIER) {
                unpromising.remove(code.method());
                for (long address : vm.code().metadata(code)) {
                    if (!unpromising.contains(address) && !hot.contains(address)) {
                        (isPromising(address) ? hot : unpromising).add(address);
                    }
                }
            }
        }
        if (hot.isEmpty()) {
            return List.of();
        }
        List<HotSpotResolvedJavaMethod> methods =
                vm.methods().resolve(hot, instrumentation.getAllLoadedClasses(), type -> !loader.isCompilerClass(type));
        // One with a young profile has yet to get hot, and only has its name in the code.
        unpromising.addAll(hot);
        methods.stream()
                .filter(method -> !method.getProfilingInfo().isMature())
                .map(Jvmci::address)
                .forEach(unpromising::remove);
        return methods;
    }

    private boolean isPromising(long address) {
        return vm.methods().hasLooped(address) || vm.methods().codeSize(address) >= Screen.SMALLEST_BLOCK;
    }
}
