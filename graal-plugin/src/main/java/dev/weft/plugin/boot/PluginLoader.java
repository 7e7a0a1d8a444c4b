package dev.weft.plugin.boot;

import java.io.File;
import java.io.UncheckedIOException;
import java.lang.instrument.Instrumentation;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Loads Weft and its libraries apart from the application's classes. They get the JDK's internal packages; the
 * application gets none. Graal needs a {@link CompilerLoader}.
 */
public class PluginLoader extends URLClassLoader {
    static final String JVMCI = "jdk.internal.vm.ci";
    private static final List<String> JARS = List.of(
            "weft-graal-plugin.jar", "weft-lowering.jar", "weft-targets.jar", "weft-intrinsics.jar", "picocli.jar");
    private static final Set<String> BASE_INTERNALS = Set.of("jdk.internal.misc", "jdk.internal.loader");

    final File lib;
    final Instrumentation instrumentation;

    PluginLoader(String name, File lib, Instrumentation instrumentation) {
        super(name, jars(lib), getPlatformClassLoader());
        this.lib = lib;
        this.instrumentation = instrumentation;
        // A plain -ea, which test runners pass, is meant for the application.
        setDefaultAssertionStatus(false);
        openInternalsTo(getUnnamedModule());
    }

    static PluginLoader create(File lib, Instrumentation instrumentation) {
        return new PluginLoader("weft", lib, instrumentation);
    }

    private static URL[] jars(File lib) {
        URL[] jars = new URL[JARS.size()];
        try {
            for (int i = 0; i < jars.length; i++) {
                jars[i] = new File(lib, JARS.get(i)).toURI().toURL();
            }
        } catch (MalformedURLException e) {
            throw new UncheckedIOException(e);
        }
        return jars;
    }

    /**
     * Makes a loader with Graal and its own copy of Weft, which can be unloaded while this one stays.
     *
     * @param sharedPrefixes of the classes that it takes from this loader instead
     * @param listener is told of each class that it defines
     */
    public CompilerLoader newCompilerLoader(List<String> sharedPrefixes, Consumer<Class<?>> listener) {
        return new CompilerLoader(this, sharedPrefixes, listener);
    }

    /** Whether a class is part of Weft, Graal or JVMCI. */
    public static boolean isCompilerClass(Class<?> type) {
        ClassLoader loader = type.getClassLoader();
        return loader == null
                ? JVMCI.equals(type.getModule().getName())
                : loader instanceof PluginLoader || PluginLoader.class.isAssignableFrom(type);
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (name.startsWith("dev.weft.plugin.boot.")) {
            return Class.forName(name, false, PluginLoader.class.getClassLoader());
        }
        if (!isOwn(name)) {
            return getParent().loadClass(name);
        }
        synchronized (getClassLoadingLock(name)) {
            Class<?> loaded = findLoadedClass(name);
            return loaded == null ? findClass(name) : loaded;
        }
    }

    boolean isOwn(String className) {
        return className.startsWith("dev.weft.") || className.startsWith("picocli.");
    }

    final void openInternalsTo(Module reader) {
        Module jvmci = ModuleLayer.boot().findModule(JVMCI).orElseThrow();
        open(jvmci, jvmci.getPackages(), reader);
        open(Object.class.getModule(), BASE_INTERNALS, reader);
    }

    private void open(Module module, Set<String> packages, Module reader) {
        Map<String, Set<Module>> opens = new HashMap<>();
        for (String name : packages) {
            opens.put(name, Set.of(reader));
        }
        instrumentation.redefineModule(module, Set.of(), Map.of(), opens, Set.of(), Map.of());
    }
}
