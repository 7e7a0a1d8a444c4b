package dev.weft.plugin.boot;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReader;
import java.lang.module.ModuleReference;
import java.net.URI;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * One of Graal's jars as a module. The JDK's own finder checks the name of every entry, and its reader looks for
 * versions and signatures, which together add a fifth of a second to the first compilation.
 */
final class JarModule extends ModuleReference {
    private final File jar;

    private JarModule(File jar) throws IOException {
        super(describe(jar), jar.toURI());
        this.jar = jar;
    }

    static ModuleFinder finder(File directory) {
        Map<String, ModuleReference> modules = new HashMap<>();
        try {
            File[] jars = directory.listFiles();
            for (File jar : jars == null ? new File[0] : jars) {
                JarModule module = new JarModule(jar);
                modules.put(module.descriptor().name(), module);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new ModuleFinder() {
            @Override
            public Optional<ModuleReference> find(String name) {
                return Optional.ofNullable(modules.get(name));
            }

            @Override
            public Set<ModuleReference> findAll() {
                return Set.copyOf(modules.values());
            }
        };
    }

    private static ModuleDescriptor describe(File jar) throws IOException {
        try (ZipFile zip = new ZipFile(jar);
                InputStream info = zip.getInputStream(zip.getEntry("module-info.class"))) {
            return ModuleDescriptor.read(info, () -> packages(zip));
        }
    }

    private static Set<String> packages(ZipFile zip) {
        Set<String> packages = new HashSet<>();
        String directory = "";
        for (var entries = zip.entries(); entries.hasMoreElements(); ) {
            String name = entries.nextElement().getName();
            int end = name.lastIndexOf('/');
            if (end > 0 && name.endsWith(".class") && !(end == directory.length() && name.startsWith(directory))) {
                directory = name.substring(0, end);
                packages.add(directory.replace('/', '.'));
            }
        }
        return packages;
    }

    @Override
    public ModuleReader open() throws IOException {
        ZipFile zip = new ZipFile(jar);
        return new ModuleReader() {
            @Override
            public Optional<InputStream> open(String name) throws IOException {
                ZipEntry entry = zip.getEntry(name);
                return entry == null ? Optional.empty() : Optional.of(zip.getInputStream(entry));
            }

            @Override
            public Optional<URI> find(String name) {
                return Optional.ofNullable(zip.getEntry(name))
                        .map(entry -> URI.create("jar:" + jar.toURI() + "!/" + name));
            }

            @Override
            public Stream<String> list() {
                return zip.stream().map(ZipEntry::getName);
            }

            @Override
            public void close() throws IOException {
                zip.close();
            }
        };
    }
}
