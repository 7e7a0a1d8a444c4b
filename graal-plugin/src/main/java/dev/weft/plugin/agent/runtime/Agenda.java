package dev.weft.plugin.agent.runtime;

import dev.weft.plugin.agent.hotspot.Jvmci;
import dev.weft.plugin.agent.options.Options;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jdk.vm.ci.hotspot.HotSpotResolvedJavaMethod;

/** The methods that Weft has an interest in. Only its class keeps each one alive. */
final class Agenda {
    private final Options options;
    private final Takeover.Tools tools;
    private final List<WeakReference<Takeover>> open = new ArrayList<>();

    private final ClassValue<Map<HotSpotResolvedJavaMethod, Takeover>> byClass = new ClassValue<>() {
        @Override
        protected Map<HotSpotResolvedJavaMethod, Takeover> computeValue(Class<?> type) {
            return new HashMap<>();
        }
    };

    Agenda(Options options, Takeover.Tools tools) {
        this.options = options;
        this.tools = tools;
    }

    /** Notes that C2 has just compiled or inlined a method. */
    void consider(HotSpotResolvedJavaMethod method) {
        if (!options.allows(method.getDeclaringClass().toClassName(), method.getName())) {
            return;
        }
        Map<HotSpotResolvedJavaMethod, Takeover> known = byClass.get(Jvmci.holder(method));
        Takeover takeover = known.getOrDefault(method, new Takeover(method, tools));
        takeover.onHot();
        if (takeover.isOfInterest() && known.putIfAbsent(method, takeover) == null) {
            open.add(new WeakReference<>(takeover));
        }
    }

    /** The methods whose story has not ended. */
    List<Takeover> open() {
        List<Takeover> takeovers = new ArrayList<>();
        open.removeIf(reference -> {
            Takeover takeover = reference.get();
            return takeover == null || takeover.isOver() || !takeovers.add(takeover);
        });
        return takeovers;
    }
}
