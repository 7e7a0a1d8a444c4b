package dev.weft.plugin.agent.runtime;

import dev.weft.plugin.agent.hotspot.Jvmci;
import dev.weft.plugin.agent.options.Options;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import jdk.vm.ci.hotspot.HotSpotResolvedJavaMethod;

/** The methods that Weft has an interest in, and which of them is next. Only its class keeps each one alive. */
final class Agenda {
    private final Options options;
    private final Takeover.Tools tools;
    private final Budget budget = new Budget(System.nanoTime());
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

    /** Checks on all installed code, and then compiles at most one method. Says whether it did. */
    boolean doNext(boolean compilersAreIdle) {
        List<Takeover> takeovers =
                open.stream().map(WeakReference::get).filter(Objects::nonNull).toList();
        takeovers.forEach(Takeover::check);
        open.removeIf(reference ->
                Optional.ofNullable(reference.get()).map(Takeover::isClosed).orElse(true));

        long start = System.nanoTime();
        Optional<Takeover> next = takeovers.stream()
                .filter(takeover -> takeover.isDue(start, compilersAreIdle))
                .max(Comparator.comparingDouble(Takeover::priority));
        if (next.isEmpty() || !budget.allowsWork(start) || !heapHasRoom()) {
            return false;
        }
        boolean wasLoaded = tools.installer().hasLoadedGraal();
        long before = threadTime();
        next.get().advance();
        long taken = threadTime() - before;
        if (wasLoaded || !tools.installer().hasLoadedGraal()) {
            budget.spend(taken);
        } else {
            budget.noteLoading(taken);
        }
        return true;
    }

    /** This thread's CPU time where it can be had, so that a busy machine does not use up the budget. */
    private static long threadTime() {
        return ModuleLayer.boot().findModule("java.management").isPresent()
                ? ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime()
                : System.nanoTime();
    }

    /** Graal shares the application's heap, and must not be the cause of an OutOfMemoryError there. */
    private boolean heapHasRoom() {
        Runtime heap = Runtime.getRuntime();
        long room = heap.maxMemory() - heap.totalMemory() + heap.freeMemory();
        return room > Environment.ROOM_FOR_GRAAL / (tools.installer().hasLoadedGraal() ? 3 : 1);
    }
}
