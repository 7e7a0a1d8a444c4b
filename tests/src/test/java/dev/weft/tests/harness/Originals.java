package dev.weft.tests.harness;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jdk.vm.ci.code.CompiledCode;
import jdk.vm.ci.code.InstalledCode;
import jdk.vm.ci.hotspot.HotSpotCodeCacheProvider;
import jdk.vm.ci.hotspot.HotSpotJVMCIRuntime;
import jdk.vm.ci.hotspot.HotSpotNmethod;
import jdk.vm.ci.hotspot.HotSpotVMEventListener;
import jdk.vm.ci.meta.ResolvedJavaMethod;
import jdk.vm.ci.meta.SpeculationLog;
import org.jspecify.annotations.Nullable;

/**
 * Keeps what Weft hands to HotSpot, so that the very same code can be put back after a deoptimization. A new compilation
 * would not do: once a profile holds an exception, Graal stops making the bets that only an exception can show to be wrong.
 */
final class Originals implements HotSpotVMEventListener, AutoCloseable {
    private record Installation(
            HotSpotCodeCacheProvider cache, CompiledCode code, HotSpotNmethod nmethod, boolean isCopy) {}

    private final Map<ResolvedJavaMethod, Installation> latest = new HashMap<>();
    private boolean isCopying;

    /** Listens until it is closed. */
    Originals() {
        listeners().add(this);
    }

    @Override
    public void notifyInstall(HotSpotCodeCacheProvider cache, InstalledCode installed, CompiledCode code) {
        if (installed instanceof HotSpotNmethod nmethod) {
            latest.put(nmethod.getMethod(), new Installation(cache, code, nmethod, isCopying));
        }
    }

    boolean has(Method method) {
        return latest.containsKey(Jit.resolved(method));
    }

    /**
     * Makes sure that the method's next call runs Weft's latest code.
     *
     * @throws jdk.vm.ci.code.BailoutException if an assumption of the code no longer holds
     */
    void restore(Method method) {
        Installation last = latest.get(Jit.resolved(method));
        if (last.nmethod().isValid()) {
            return;
        }
        SpeculationLog log = (SpeculationLog) read(last.nmethod(), "speculationLog");
        if (log != null) {
            // JVMCI refuses code whose speculations have failed since the last time that it looked.
            log.collectFailedSpeculations();
        }
        isCopying = true;
        try {
            last.cache().installCode(last.nmethod().getMethod(), last.code(), null, log, true);
        } finally {
            isCopying = false;
        }
    }

    /** Leaves the methods as their deoptimizations would have. */
    void discardCopies() {
        latest.values().stream().filter(Installation::isCopy).forEach(copy -> copy.nmethod()
                .invalidate(false));
    }

    @Override
    public void close() {
        discardCopies();
        listeners().remove(this);
    }

    /** A registered service would be loaded by every JVM that has the tests on its class path. */
    @SuppressWarnings("unchecked")
    private static List<HotSpotVMEventListener> listeners() {
        return (List<HotSpotVMEventListener>) read(HotSpotJVMCIRuntime.runtime(), "vmEventListeners");
    }

    private static @Nullable Object read(Object holder, String name) {
        try {
            Field field = holder.getClass().getDeclaredField(name);
            field.setAccessible(true);
            return field.get(holder);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("JVMCI has no field " + name, e);
        }
    }
}
