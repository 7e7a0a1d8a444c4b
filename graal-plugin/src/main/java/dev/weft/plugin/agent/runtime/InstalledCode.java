package dev.weft.plugin.agent.runtime;

import dev.weft.plugin.agent.bridge.Attempt;
import dev.weft.plugin.agent.hotspot.Jvmci;
import java.lang.reflect.Executable;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import jdk.vm.ci.meta.ResolvedJavaMethod;

/** The latest code that Weft installed for each method. It hangs from the method's class, and is unloaded with it. */
final class InstalledCode {
    private static final ClassValue<Map<ResolvedJavaMethod, Attempt.Installed>> BY_CLASS = new ClassValue<>() {
        @Override
        protected Map<ResolvedJavaMethod, Attempt.Installed> computeValue(Class<?> type) {
            return new ConcurrentHashMap<>();
        }
    };

    private InstalledCode() {}

    static void remember(Attempt.Installed installed) {
        ResolvedJavaMethod method = installed.code().getMethod();
        BY_CLASS.get(Jvmci.holder(method)).put(method, installed);
    }

    static boolean isCurrent(Executable method) {
        Attempt.Installed installed = BY_CLASS.get(method.getDeclaringClass()).get(Jvmci.method(method));
        return installed != null && installed.code().isValid();
    }
}
