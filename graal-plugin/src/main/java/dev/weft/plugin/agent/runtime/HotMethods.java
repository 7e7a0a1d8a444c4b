package dev.weft.plugin.agent.runtime;

import dev.weft.plugin.agent.hotspot.HotSpot;
import dev.weft.plugin.agent.hotspot.JvmciInternals;
import dev.weft.plugin.agent.hotspot.Nmethod;
import dev.weft.plugin.agent.screen.Screen;
import dev.weft.plugin.boot.PluginLoader;
import java.lang.instrument.Instrumentation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import jdk.vm.ci.hotspot.HotSpotResolvedJavaMethod;

/** Lets HotSpot judge what is hot: a method is, when C2 has compiled it or inlined it, or is late in doing so. */
final class HotMethods {
    private static final int MOST_REMEMBERED = 200_000;
    private static final int MOST_COUNTED = 10_000;
    private static final int FOUND_OFTEN = 5;

    private final HotSpot vm;
    private final Instrumentation instrumentation;
    /** Only saves time. An address may be used again, so a method that C2 compiles by itself is never skipped. */
    private final Set<Long> settled = new HashSet<>();

    private final Map<Integer, Integer> timesFound = new HashMap<>();
    private final List<Long> overdue = new ArrayList<>();

    HotMethods(HotSpot vm, Instrumentation instrumentation) {
        this.vm = vm;
        this.instrumentation = instrumentation;
    }

    /**
     * Notes that a thread was found in code of C1's. While C2 has a long queue, HotSpot drops its tasks for methods that
     * run in bursts, however much time they take.
     */
    void noteRunning(Nmethod code) {
        if (timesFound.merge(code.id(), 1, Integer::sum) == FOUND_OFTEN) {
            overdue.add(code.method());
        }
    }

    /** The hot methods in some new code that have run a loop, or are large enough for straight-line code. */
    List<HotSpotResolvedJavaMethod> in(List<Nmethod> fresh) {
        if (settled.size() > MOST_REMEMBERED) {
            settled.clear();
        }
        if (timesFound.size() > MOST_COUNTED) {
            timesFound.clear();
        }
        Set<Long> hot = new HashSet<>();
        overdue.stream().filter(this::isPromising).forEach(hot::add);
        overdue.clear();
        for (Nmethod code : fresh) {
            if (code.tier() == Nmethod.TOP_TIER) {
                settled.remove(code.method());
                for (long address : vm.code().metadata(code)) {
                    if (settled.add(address) && isPromising(address)) {
                        hot.add(address);
                    }
                }
            }
        }
        if (hot.isEmpty()) {
            return List.of();
        }
        List<HotSpotResolvedJavaMethod> methods = new ArrayList<>();
        Class<?>[] loaded = instrumentation.getAllLoadedClasses();
        for (HotSpotResolvedJavaMethod method :
                vm.methods().resolve(hot, loaded, type -> !PluginLoader.isCompilerClass(type))) {
            // HotSpot hands a method to C2 at once if it has nothing to profile.
            if (method.getDeclaringClass().isLinked()
                    && (method.getProfilingInfo().isMature() || method.hasCompiledCodeAtLevel(Nmethod.TOP_TIER))) {
                methods.add(method);
            } else {
                settled.remove(JvmciInternals.address(method)); // The code only names it. It may get hot later.
            }
        }
        return methods;
    }

    private boolean isPromising(long address) {
        return vm.methods().hasLooped(address) || vm.methods().codeSize(address) >= Screen.SMALLEST_BLOCK;
    }
}
