package dev.weft.plugin.boot;

import java.io.File;
import java.io.UncheckedIOException;
import java.lang.instrument.Instrumentation;
import java.lang.module.Configuration;
import java.lang.module.ModuleFinder;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Loads Weft and its libraries apart from the application's classes. Graal goes in a module layer of its own, which is
 * built when one of its classes is first needed. Both get the JDK's internal packages; the application gets none.
 */
public final class PluginLoader extends URLClassLoader {
    static final String JVMCI = "jdk.internal.vm.ci";

    private static final String GRAAL = "jdk.graal.compiler";
    private static final List<String> JARS = List.of(
            "weft-graal-plugin.jar", "weft-lowering.jar", "weft-targets.jar", "weft-intrinsics.jar", "picocli.jar");
    private static final Set<String> BASE_INTERNALS = Set.of("jdk.internal.misc", "jdk.internal.loader");

    private final File lib;
    private final Instrumentation instrumentation;
    private volatile @Nullable ClassLoader graal;

    private PluginLoader(URL[] jars, File lib, Instrumentation instrumentation) {
        super("weft", jars, getPlatformClassLoader());
        this.lib = lib;
        this.instrumentation = instrumentation;
        // A plain -ea, which test runners pass, is meant for the application.
        setDefaultAssertionStatus(false);
    }

    static PluginLoader create(File lib, Instrumentation instrumentation) {
        URL[] jars = new URL[JARS.size()];
        try {
            for (int i = 0; i < jars.length; i++) {
                jars[i] = new File(lib, JARS.get(i)).toURI().toURL();
            }
        } catch (MalformedURLException e) {
            throw new UncheckedIOException(e);
        }
        PluginLoader loader = new PluginLoader(jars, lib, instrumentation);
        loader.openInternalsTo(loader.getUnnamedModule());
        return loader;
    }

    /** Whether a class is part of Weft, Graal or JVMCI. */
    public boolean isCompilerClass(Class<?> type) {
        ClassLoader loader = type.getClassLoader();
        return loader == null ? JVMCI.equals(type.getModule().getName()) : loader.equals(this) || loader.equals(graal);
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (name.startsWith("dev.weft.plugin.boot.")) {
            return Class.forName(name, false, PluginLoader.class.getClassLoader());
        }
        if (name.startsWith("jdk.graal.") || name.startsWith("org.graalvm.")) {
            return graalLoader().loadClass(name);
        }
        return super.loadClass(name, resolve);
    }

    private synchronized ClassLoader graalLoader() {
        ClassLoader loader = graal;
        if (loader == null) {
            loader = defineGraal();
            graal = loader;
        }
        return loader;
    }

    private ClassLoader defineGraal() {
        ModuleLayer boot = ModuleLayer.boot();
        // The boot layer of a modular application may lack a module of the JDK's that Graal requires.
        Configuration modules = boot.configuration()
                .resolve(ModuleFinder.of(new File(lib, "graal").toPath()), ModuleFinder.ofSystem(), Set.of(GRAAL));
        ModuleLayer.Controller controller =
                ModuleLayer.defineModulesWithOneLoader(modules, List.of(boot), getPlatformClassLoader());
        Module compiler = controller.layer().findModule(GRAAL).orElseThrow();
        // Outside the boot layer, Graal's assertions about its own options fail.
        compiler.getClassLoader().clearAssertionStatus();
        openInternalsTo(compiler);
        for (String name : compiler.getPackages()) {
            controller.addOpens(compiler, name, getUnnamedModule());
        }
        return compiler.getClassLoader();
    }

    private void openInternalsTo(Module reader) {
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
