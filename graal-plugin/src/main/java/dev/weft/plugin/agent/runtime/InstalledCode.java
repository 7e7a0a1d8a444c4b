package dev.weft.plugin.agent.runtime;

import dev.weft.plugin.agent.hotspot.Jvmci;
import java.lang.reflect.Executable;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import jdk.vm.ci.hotspot.HotSpotNmethod;
import jdk.vm.ci.meta.ResolvedJavaMethod;

/** The latest code that Weft installed for each method. It hangs from the method's class, and is unloaded with it. */
final class InstalledCode {
    private static final ClassValue<Map<ResolvedJavaMethod, HotSpotNmethod>> BY_CLASS = new ClassValue<>() {
        @Override
        protected Map<ResolvedJavaMethod, HotSpotNmethod> computeValue(Class<?> type) {
            return new ConcurrentHashMap<>();
        }
    };

    private InstalledCode() {}

    static void remember(HotSpotNmethod code) {
        BY_CLASS.get(Jvmci.holder(code.getMethod())).put(code.getMethod(), code);
    }

    static boolean isCurrent(Executable method) {
        HotSpotNmethod code = BY_CLASS.get(method.getDeclaringClass()).get(Jvmci.method(method));
        return code != null && code.isValid();
    }
}
