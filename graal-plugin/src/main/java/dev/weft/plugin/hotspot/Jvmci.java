package dev.weft.plugin.hotspot;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.ref.Reference;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jdk.internal.misc.Unsafe;
import jdk.vm.ci.code.Architecture;
import jdk.vm.ci.code.InstalledCode;
import jdk.vm.ci.hotspot.HotSpotJVMCIRuntime;
import jdk.vm.ci.hotspot.HotSpotNmethod;
import jdk.vm.ci.hotspot.HotSpotResolvedJavaMethod;
import jdk.vm.ci.hotspot.HotSpotVMConfigAccess;
import jdk.vm.ci.hotspot.HotSpotVMConfigStore;
import jdk.vm.ci.meta.ResolvedJavaMethod;
import jdk.vm.ci.meta.ResolvedJavaType;

/** Short ways to JVMCI, and the only place that reaches past its public interface. */
public final class Jvmci {
    private static final HotSpotJVMCIRuntime RUNTIME = start();
    private static final HotSpotVMConfigAccess CONFIG = new HotSpotVMConfigAccess(RUNTIME.getConfigStore());

    private static final Method METHOD_POINTER;
    private static final Constructor<HotSpotNmethod> NEW_NMETHOD;
    private static final VarHandle CODE_ADDRESS;
    private static final VarHandle COMPILE_ID;
    private static final VarHandle VM_CONSTANTS;

    static {
        try {
            Class<?> method = Class.forName("jdk.vm.ci.hotspot.HotSpotResolvedJavaMethodImpl");
            METHOD_POINTER = method.getDeclaredMethod("getMethodPointer");
            METHOD_POINTER.setAccessible(true);
            NEW_NMETHOD = HotSpotNmethod.class.getDeclaredConstructor(method, String.class, boolean.class, long.class);
            NEW_NMETHOD.setAccessible(true);
            CODE_ADDRESS = field(InstalledCode.class, "address", long.class);
            COMPILE_ID = field(HotSpotNmethod.class, "compileIdSnapshot", long.class);
            VM_CONSTANTS = field(HotSpotVMConfigStore.class, "vmConstants", HashMap.class);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("this JDK's JVMCI differs from the one that Weft knows", e);
        }
    }

    private Jvmci() {}

    /** JVMCI looks for compilers through the context class loader, and fails on a Graal that the application has. */
    private static HotSpotJVMCIRuntime start() {
        Thread thread = Thread.currentThread();
        ClassLoader context = thread.getContextClassLoader();
        thread.setContextClassLoader(ClassLoader.getPlatformClassLoader());
        try {
            return HotSpotJVMCIRuntime.runtime();
        } finally {
            thread.setContextClassLoader(context);
        }
    }

    private static VarHandle field(Class<?> holder, String name, Class<?> type) throws ReflectiveOperationException {
        return MethodHandles.privateLookupIn(holder, MethodHandles.lookup()).findVarHandle(holder, name, type);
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

    /** Gives a value to a constant that this JVM does not export. */
    @SuppressWarnings("unchecked")
    public static void supplyConstant(String name, long value) {
        ((Map<String, Long>) VM_CONSTANTS.get(RUNTIME.getConfigStore())).putIfAbsent(name, value);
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

    /** The address of HotSpot's own object for a method. It stays valid while the JVMCI method is reachable. */
    public static long address(ResolvedJavaMethod method) {
        try {
            return (long) METHOD_POINTER.invoke(method);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("cannot get the address of " + method, e);
        }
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

    public static int compileId(HotSpotNmethod code) {
        return (int) (long) COMPILE_ID.get(code);
    }

    /** Whether HotSpot dropped some code only because nothing had called it for a long time. */
    public static boolean wasFlushedAsCold(HotSpotNmethod code) {
        return code.getInvalidationReason()
                == CONFIG.getConstant("nmethod::InvalidationReason::UNLOADING_COLD", Integer.class, Integer.MIN_VALUE);
    }

    /**
     * Sets the flag behind the JDK's {@code @DontInline}, which C1, C2 and Graal all obey. Unlike a compiler directive,
     * it hides none of the user's, and applies to just this method of this class loader.
     *
     * @return the flag's earlier value
     */
    public static boolean setDontInline(ResolvedJavaMethod method, boolean value) {
        long flags = address(method) + CONFIG.getFieldOffset("Method::_flags._status", Integer.class, "u4");
        int bit = CONFIG.getConstant("MethodFlags::_misc_dont_inline", Integer.class);
        Unsafe unsafe = Unsafe.getUnsafe();
        int before =
                value ? unsafe.getAndBitwiseOrInt(null, flags, bit) : unsafe.getAndBitwiseAndInt(null, flags, ~bit);
        Reference.reachabilityFence(method);
        return (before & bit) != 0;
    }

    /**
     * Throws away any compiler's code, and moves the threads that are in it to the interpreter. HotSpot first checks
     * that code with this compile id is still at this address, and otherwise does nothing.
     */
    public static void deoptimize(Nmethod code) {
        try {
            // The handle's method only labels it.
            HotSpotNmethod handle =
                    NEW_NMETHOD.newInstance(method(Object.class.getConstructors()[0]), "", true, (long) code.id());
            CODE_ADDRESS.set(handle, code.address());
            handle.invalidate(true);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("cannot make a handle for " + code, e);
        }
    }
}
