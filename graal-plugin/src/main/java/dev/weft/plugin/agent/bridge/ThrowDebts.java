package dev.weft.plugin.agent.bridge;

import dev.weft.plugin.agent.hotspot.Jvmci;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import jdk.vm.ci.meta.ResolvedJavaMethod;

/**
 * The word in which a method's code accounts for its exceptions. It hangs from the method's class, because HotSpot
 * throws code away once nothing else holds an object that the code refers to.
 */
public final class ThrowDebts {
    private static final ClassValue<Map<ResolvedJavaMethod, long[]>> BY_CLASS = new ClassValue<>() {
        @Override
        protected Map<ResolvedJavaMethod, long[]> computeValue(Class<?> type) {
            return new ConcurrentHashMap<>();
        }
    };

    private ThrowDebts() {}

    /** It starts as the present time. */
    public static long[] of(ResolvedJavaMethod method) {
        return BY_CLASS.get(Jvmci.holder(method)).computeIfAbsent(method, _ -> new long[] {System.nanoTime()});
    }
}
