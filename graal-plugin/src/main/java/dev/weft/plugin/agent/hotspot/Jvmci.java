package dev.weft.plugin.agent.hotspot;

import java.lang.reflect.Executable;
import java.util.List;
import jdk.vm.ci.code.Architecture;
import jdk.vm.ci.hotspot.HotSpotJVMCIRuntime;
import jdk.vm.ci.hotspot.HotSpotNmethod;
import jdk.vm.ci.hotspot.HotSpotResolvedJavaMethod;
import jdk.vm.ci.hotspot.HotSpotVMConfigAccess;
import jdk.vm.ci.meta.ResolvedJavaMethod;
import jdk.vm.ci.meta.ResolvedJavaType;

/** Short ways to JVMCI. */
public final class Jvmci {
    private static final HotSpotJVMCIRuntime RUNTIME = start();
    static final HotSpotVMConfigAccess CONFIG = new HotSpotVMConfigAccess(RUNTIME.getConfigStore());

    /** JVMCI has said why code was dropped since JDK 25.0.3. */
    private static final boolean HAS_INVALIDATION_REASONS = Runtime.version().update() >= 3;

    private Jvmci() {}

    /** JVMCI looks for compilers through the context class loader, and fails on a Graal that the application has. */
    private static HotSpotJVMCIRuntime start() {
        Thread thread = Thread.currentThread();
        ClassLoader context = thread.getContextClassLoader();
        // Beside a top-tier Graal, it must find Weft's locator, which lets Graal start on an older update.
        boolean isTopTier = ModuleLayer.boot().findModule("weft.graal.plugin").isPresent();
        thread.setContextClassLoader(
                isTopTier ? ClassLoader.getSystemClassLoader() : ClassLoader.getPlatformClassLoader());
        try {
            return HotSpotJVMCIRuntime.runtime();
        } finally {
            thread.setContextClassLoader(context);
        }
    }

    public static HotSpotJVMCIRuntime runtime() {
        return RUNTIME;
    }

    public static Architecture architecture() {
        return RUNTIME.getHostJVMCIBackend().getTarget().arch;
    }

    /** The value of a {@code -XX} flag, or the fallback if this JVM was built without it. */
    public static <T> T flag(String name, Class<T> type, T fallback) {
        return CONFIG.getFlag(name, type, fallback);
    }

    /** The widest vector register, in bytes, that HotSpot saves at a safepoint. */
    public static int maxVectorSize() {
        return flag("MaxVectorSize", Integer.class, 16);
    }

    public static ResolvedJavaType type(Class<?> type) {
        return RUNTIME.getHostJVMCIBackend().getMetaAccess().lookupJavaType(type);
    }

    public static Class<?> mirror(ResolvedJavaType type) {
        return RUNTIME.getMirror(type);
    }

    public static Class<?> holder(ResolvedJavaMethod method) {
        return mirror(method.getDeclaringClass());
    }

    public static HotSpotResolvedJavaMethod method(Executable method) {
        return (HotSpotResolvedJavaMethod)
                RUNTIME.getHostJVMCIBackend().getMetaAccess().lookupJavaMethod(method);
    }

    /** Whether a redefinition of its class has replaced a method. */
    public static boolean isObsolete(ResolvedJavaMethod method) {
        ResolvedJavaType holder = method.getDeclaringClass();
        return !List.of(
                        method.isConstructor()
                                ? holder.getDeclaredConstructors(false)
                                : holder.getDeclaredMethods(false))
                .contains(method);
    }

    /** Whether HotSpot dropped some code only because nothing had called it for a long time, if it says. */
    public static boolean wasFlushedAsCold(HotSpotNmethod code) {
        return HAS_INVALIDATION_REASONS
                && code.getInvalidationReason()
                        == CONFIG.getConstant(
                                "nmethod::InvalidationReason::UNLOADING_COLD", Integer.class, Integer.MIN_VALUE);
    }
}
