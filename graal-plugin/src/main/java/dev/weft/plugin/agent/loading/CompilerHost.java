package dev.weft.plugin.agent.loading;

import dev.weft.plugin.agent.bridge.Attempt;
import dev.weft.plugin.agent.bridge.Linking;
import dev.weft.plugin.agent.bridge.MethodCompiler;
import dev.weft.plugin.agent.hotspot.HandleCaches;
import dev.weft.plugin.agent.hotspot.ListProfile;
import dev.weft.plugin.agent.hotspot.StringProfile;
import dev.weft.plugin.agent.report.Decisions;
import dev.weft.plugin.boot.CompilerLoader;
import dev.weft.plugin.boot.PluginLoader;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.lang.reflect.InvocationTargetException;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.function.Consumer;
import jdk.vm.ci.hotspot.HotSpotResolvedJavaMethod;
import org.jspecify.annotations.Nullable;

/**
 * Loads the compiler, and holds it softly between compilations, so that the collector unloads it before the program
 * runs out of heap or metaspace. The code that it has installed stays.
 */
public final class CompilerHost {
    private static final String COMPILER = "dev.weft.plugin.compiler.driver.Optimizer";
    /** The compiler has its own copy of the rest, so that all of the loop IR goes when it does. */
    private static final List<String> SHARED = List.of(
            "dev.weft.plugin.agent.bridge.",
            "dev.weft.plugin.agent.hotspot.",
            "dev.weft.plugin.agent.report.",
            "dev.weft.plugin.agent.screen.");

    private static final long KEPT_WHILE_IDLE = 20_000_000_000L;
    /** Each pauses the program, and one is nearly always enough. */
    private static final int MOST_COLLECTIONS = 4;

    private final Properties properties;
    private final MemoryGuard guard = new MemoryGuard();
    private WeakReference<@Nullable ClassLoader> lastLoader = new WeakReference<>(null);
    private Consumer<Class<?>> onDefine = _ -> {};
    private SoftReference<@Nullable MethodCompiler> compiler = new SoftReference<>(null);
    private int collectionsLeft;

    /** @param properties the system properties as they were when Weft started */
    public CompilerHost(Properties properties) {
        this.properties = properties;
    }

    /** From now on, tells a listener of each class that the compiler loads. */
    public synchronized void onDefine(Consumer<Class<?>> listener) {
        onDefine = listener;
    }

    public synchronized boolean isLoaded() {
        return !compiler.refersTo(null);
    }

    /** Whether the collector may soon need to unload the compiler. It cannot while anything holds a list of all classes. */
    public synchronized boolean mayHaveToGo() {
        return !lastLoader.refersTo(null) && Math.min(Room.inHeap(), Room.forClasses()) < Room.FOR_GRAAL / 2;
    }

    /**
     * Unloads the compiler while the metaspace is filling. At the limit the JVM would try only once, and throw if C1 or C2
     * happened to be looking at one of the compiler's classes.
     *
     * @return whether to call again soon
     */
    public synchronized boolean makeWayForClasses() {
        if (collectionsLeft == 0 || lastLoader.refersTo(null) || Room.forClasses() >= Room.SPARE_FOR_CLASSES) {
            return false;
        }
        collectionsLeft--;
        release();
        System.gc();
        return !lastLoader.refersTo(null);
    }

    /** Whether a compilation can start without crowding the program. */
    public synchronized boolean hasRoom() {
        long needed = isLoaded() ? Room.FOR_GRAAL / 2 : Room.FOR_GRAAL;
        return guard.room() > needed && Room.forClasses() > needed + Room.SPARE_FOR_CLASSES;
    }

    /**
     * Lets the next collection that unloads classes have the compiler, if it has had no work for long. Where memory is
     * scarce that is done at once: the one collection that frees soft references may find C2 looking at its classes.
     */
    public synchronized void noteIdle(long nanoseconds) {
        if (isLoaded() && (nanoseconds > KEPT_WHILE_IDLE || Room.isScarce())) {
            release();
        }
    }

    /** Compiles, however short memory is. Throws {@link UnsupportedOperationException} if Graal cannot run here. */
    public synchronized Attempt compile(HotSpotResolvedJavaMethod method, int entryBci, Linking linking) {
        MethodCompiler loaded = compiler.get();
        if (loaded == null) {
            loaded = load();
            compiler = new SoftReference<>(loaded);
            lastLoader = new WeakReference<>(loaded.getClass().getClassLoader());
            collectionsLeft = MOST_COLLECTIONS;
        }
        try {
            return loaded.optimize(method, entryBci, linking);
        } finally {
            ((CompilerLoader) loaded.getClass().getClassLoader()).rest();
            ListProfile.wipe();
        }
    }

    /** The same, but gives nothing if the program came to need the memory meanwhile. */
    public synchronized Optional<Attempt> compileIfRoom(HotSpotResolvedJavaMethod method, int entryBci) {
        guard.begin();
        try {
            Attempt attempt = compile(method, entryBci, Linking.NONE);
            return guard.hasGivenWay() && !(attempt instanceof Attempt.Installed)
                    ? Optional.empty()
                    : Optional.of(attempt);
        } catch (RuntimeException | Error e) {
            if (guard.hasGivenWay()) {
                return Optional.empty();
            }
            throw e;
        } finally {
            guard.end();
            if (guard.hasGivenWay()) {
                release(); // Some of its classes may have failed to initialize.
            }
        }
    }

    private void release() {
        compiler.clear();
        HandleCaches.forget();
    }

    private MethodCompiler load() {
        StringProfile.prepareToFormatNumbers();
        CompilerLoader loader = ((PluginLoader) getClass().getClassLoader())
                .newCompilerLoader(SHARED, onDefine.andThen(_ -> guard.check()));
        Runnable checkpoint = guard::check;
        try {
            return loader.loadClass(COMPILER)
                    .asSubclass(MethodCompiler.class)
                    .getConstructor(Properties.class, Runnable.class)
                    .newInstance(properties, checkpoint);
        } catch (ReflectiveOperationException | LinkageError e) {
            loader.rest();
            if (e instanceof InvocationTargetException && e.getCause() instanceof OutOfMemoryError full) {
                throw full;
            }
            throw new UnsupportedOperationException("Graal does not start on this JDK: " + Decisions.describe(e), e);
        }
    }
}
