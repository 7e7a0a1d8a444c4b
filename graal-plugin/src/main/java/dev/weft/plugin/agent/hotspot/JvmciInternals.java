package dev.weft.plugin.agent.hotspot;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.ref.Reference;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.Map;
import jdk.internal.misc.CDS;
import jdk.internal.misc.Unsafe;
import jdk.vm.ci.code.InstalledCode;
import jdk.vm.ci.hotspot.HotSpotJVMCIRuntime;
import jdk.vm.ci.hotspot.HotSpotNmethod;
import jdk.vm.ci.hotspot.HotSpotVMConfigStore;
import jdk.vm.ci.meta.ResolvedJavaMethod;

/** The only place that reaches past JVMCI's public interface. */
public final class JvmciInternals {
    private static final Method METHOD_POINTER;
    private static final Object COMPILER_TO_VM;
    private static final Method IS_COMPILABLE;
    private static final Constructor<HotSpotNmethod> NEW_NMETHOD;
    private static final VarHandle CODE_ADDRESS;
    private static final VarHandle COMPILE_ID;
    private static final VarHandle VM_CONSTANTS;

    static {
        try {
            Class<?> method = Class.forName("jdk.vm.ci.hotspot.HotSpotResolvedJavaMethodImpl");
            METHOD_POINTER = method.getDeclaredMethod("getMethodPointer");
            METHOD_POINTER.setAccessible(true);
            Class<?> toVm = Class.forName("jdk.vm.ci.hotspot.CompilerToVM");
            COMPILER_TO_VM =
                    field(HotSpotJVMCIRuntime.class, "compilerToVm", toVm).get(Jvmci.runtime());
            IS_COMPILABLE = toVm.getDeclaredMethod("isCompilable", method);
            IS_COMPILABLE.setAccessible(true);
            NEW_NMETHOD = HotSpotNmethod.class.getDeclaredConstructor(method, String.class, boolean.class, long.class);
            NEW_NMETHOD.setAccessible(true);
            CODE_ADDRESS = field(InstalledCode.class, "address", long.class);
            COMPILE_ID = field(HotSpotNmethod.class, "compileIdSnapshot", long.class);
            VM_CONSTANTS = field(HotSpotVMConfigStore.class, "vmConstants", HashMap.class);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("this JDK's JVMCI differs from the one that Weft knows", e);
        }
    }

    private JvmciInternals() {}

    private static Object call(Method method, Object receiver, Object... arguments) {
        try {
            return method.invoke(receiver, arguments);
        } catch (ReflectiveOperationException e) {
            if (e.getCause() instanceof OutOfMemoryError full) {
                throw full;
            }
            throw new LinkageError("cannot call " + method, e);
        }
    }

    private static VarHandle field(Class<?> holder, String name, Class<?> type) throws ReflectiveOperationException {
        return MethodHandles.privateLookupIn(holder, MethodHandles.lookup()).findVarHandle(holder, name, type);
    }

    /** Gives a value to a constant that this JVM does not export. */
    @SuppressWarnings("unchecked")
    public static void supplyConstant(String name, long value) {
        ((Map<String, Long>) VM_CONSTANTS.get(Jvmci.runtime().getConfigStore())).putIfAbsent(name, value);
    }

    /** The address of HotSpot's own object for a method. It stays valid while the JVMCI method is reachable. */
    public static long address(ResolvedJavaMethod method) {
        return (long) call(METHOD_POINTER, method);
    }

    /** Whether C2 may compile a method. The user can forbid that with a directive or a compile command. */
    public static boolean isCompilable(ResolvedJavaMethod method) {
        return (boolean) call(IS_COMPILABLE, COMPILER_TO_VM, method);
    }

    public static int compileId(HotSpotNmethod code) {
        return (int) (long) COMPILE_ID.get(code);
    }

    /**
     * Sets the flag behind the JDK's {@code @DontInline}, which C1, C2 and Graal all obey. Unlike a compiler directive,
     * it hides none of the user's, and applies to just this method of this class loader.
     *
     * <p>A JVM that can write an AOT cache or a CDS archive never gets the flag. HotSpot would save it there, for JVMs
     * that do not run Weft, and may do so at any moment: on {@code jcmd}, or on a halt that runs no hook.
     *
     * @return the flag's earlier value
     */
    public static boolean setDontInline(ResolvedJavaMethod method, boolean value) {
        long flags = address(method) + Jvmci.CONFIG.getFieldOffset("Method::_flags._status", Integer.class, "u4");
        int bit = Jvmci.CONFIG.getConstant("MethodFlags::_misc_dont_inline", Integer.class);
        Unsafe unsafe = Unsafe.getUnsafe();
        try {
            if (value && CDS.isDumpingArchive()) {
                return (unsafe.getIntVolatile(null, flags) & bit) != 0;
            }
            int before =
                    value ? unsafe.getAndBitwiseOrInt(null, flags, bit) : unsafe.getAndBitwiseAndInt(null, flags, ~bit);
            return (before & bit) != 0;
        } finally {
            Reference.reachabilityFence(method);
        }
    }

    /**
     * Throws away any compiler's code, and moves the threads that are in it to the interpreter. HotSpot first checks
     * that code with this compile id is still at this address, and otherwise does nothing.
     */
    public static void deoptimize(Nmethod code) {
        try {
            // The handle's method only labels it.
            HotSpotNmethod handle = NEW_NMETHOD.newInstance(
                    Jvmci.method(Object.class.getConstructors()[0]), "", true, (long) code.id());
            CODE_ADDRESS.set(handle, code.address());
            handle.invalidate(true);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("cannot make a handle for " + code, e);
        }
    }
}
