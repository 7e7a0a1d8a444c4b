package dev.weft.plugin.boot;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.module.Configuration;
import java.lang.module.ModuleFinder;
import java.lang.module.ResolvedModule;
import java.net.URL;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Holds Graal, in a module layer of its own, and the parts of Weft that use it. They are unloaded together. */
public final class CompilerLoader extends PluginLoader {
    private static final String GRAAL = "jdk.graal.compiler";

    private final PluginLoader agent;
    private final List<String> sharedPrefixes;
    private final Consumer<Class<?>> listener;
    private final Map<String, ModuleFiles> byModule = new HashMap<>();
    private final Map<String, ModuleFiles> byPackage = new HashMap<>();

    CompilerLoader(PluginLoader agent, List<String> sharedPrefixes, Consumer<Class<?>> listener) {
        super("weft-compiler", agent.lib, agent.instrumentation);
        this.agent = agent;
        this.sharedPrefixes = sharedPrefixes;
        this.listener = listener;
        defineGraal();
    }

    private void defineGraal() {
        ModuleLayer boot = ModuleLayer.boot();
        // The boot layer of a modular application may lack a module of the JDK's that Graal requires.
        Configuration modules = boot.configuration()
                .resolve(JarModule.finder(new File(lib, "graal")), ModuleFinder.ofSystem(), Set.of(GRAAL));
        for (ResolvedModule module : modules.modules()) {
            ModuleFiles files = new ModuleFiles(module.reference());
            byModule.put(module.name(), files);
            for (String name : module.reference().descriptor().packages()) {
                byPackage.put(name, files);
            }
        }
        ModuleLayer.Controller controller = ModuleLayer.defineModules(modules, List.of(boot), name -> this);
        Module compiler = controller.layer().findModule(GRAAL).orElseThrow();
        openInternalsTo(compiler);
        for (String name : compiler.getPackages()) {
            controller.addOpens(compiler, name, getUnnamedModule());
        }
    }

    /** Closes Graal's jars until another class is needed. */
    public void rest() {
        try {
            for (ModuleFiles files : byModule.values()) {
                files.close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        for (String prefix : sharedPrefixes) {
            if (name.startsWith(prefix)) {
                return agent.loadClass(name);
            }
        }
        return super.loadClass(name, resolve);
    }

    @Override
    boolean isOwn(String className) {
        return super.isOwn(className) || filesOf(className) != null;
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        ModuleFiles files = filesOf(name);
        Class<?> defined = files == null ? super.findClass(name) : define(name, files);
        listener.accept(defined);
        return defined;
    }

    private Class<?> define(String name, ModuleFiles files) throws ClassNotFoundException {
        byte[] bytes = files.read(name.replace('.', '/') + ".class");
        if (bytes == null) {
            throw new ClassNotFoundException(name);
        }
        return defineClass(name, bytes, 0, bytes.length, files.source());
    }

    @Override
    protected @Nullable Class<?> findClass(@Nullable String module, String name) {
        try {
            return findClass(name);
        } catch (ClassNotFoundException e) {
            return null;
        }
    }

    @Override
    protected @Nullable URL findResource(@Nullable String module, String name) throws IOException {
        ModuleFiles files = byModule.get(module);
        return files == null ? super.findResource(module, name) : files.url(name);
    }

    private @Nullable ModuleFiles filesOf(String className) {
        return byPackage.get(className.substring(0, Math.max(0, className.lastIndexOf('.'))));
    }
}
