package dev.weft.plugin.tools.explain;

import dev.weft.lowering.Outcome;
import dev.weft.plugin.agent.hotspot.Jvmci;
import dev.weft.plugin.agent.options.BadOptionException;
import dev.weft.plugin.agent.options.Spelling;
import dev.weft.plugin.agent.report.Decisions;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import jdk.vm.ci.hotspot.HotSpotResolvedJavaMethod;
import jdk.vm.ci.meta.ResolvedJavaMethod;
import jdk.vm.ci.meta.ResolvedJavaType;

/** The user's classes, loaded and verified but not initialized, so none of their code runs. */
public final class ClassPath implements Closeable {
    private static final String SUFFIX = ".class";
    /** Where Spring Boot's jars and web archives keep what {@code java -cp} would not find. */
    private static final List<String> NESTS = List.of("BOOT-INF/", "WEB-INF/");

    /** HotSpot's own order changes from run to run. */
    private static final Comparator<ResolvedJavaMethod> BY_LINE_AND_NAME = Comparator.<ResolvedJavaMethod>comparingInt(
                    method -> Decisions.line(method, 0))
            .thenComparing(ResolvedJavaMethod::getName)
            .thenComparing(method -> method.getSignature().toMethodDescriptor());

    private final String path;
    private final URLClassLoader loader;

    /** Takes a path as {@code java -cp} does, with {@code directory/*} for all of its jars. */
    public ClassPath(String path) throws IOException {
        this.path = path;
        List<URL> urls = new ArrayList<>();
        for (Path entry : entries(path)) {
            urls.add(entry.toUri().toURL());
        }
        loader = new BoundedLoader(urls);
    }

    /** The methods and constructors of a class that have bytecode, or why the class cannot be used. */
    public Outcome<List<HotSpotResolvedJavaMethod>> methods(String className) {
        try {
            ResolvedJavaType type = Jvmci.type(Class.forName(className, false, loader));
            type.link();
            return Outcome.done(Stream.of(type.getDeclaredConstructors(), type.getDeclaredMethods())
                    .flatMap(Stream::of)
                    .map(HotSpotResolvedJavaMethod.class::cast)
                    .filter(HotSpotResolvedJavaMethod::hasBytecodes)
                    .sorted(BY_LINE_AND_NAME)
                    .toList());
        } catch (ClassNotFoundException e) {
            return Outcome.declined(
                    0,
                    e.getCause() == null
                            ? notFound(className)
                            : className + " is damaged: " + e.getCause().getMessage());
        } catch (LinkageError | SecurityException e) {
            return Outcome.declined(0, className + " " + describe(e));
        }
    }

    private String notFound(String className) {
        List<String> problems = new ArrayList<>();
        String suggestion = Spelling.suggest(className, classNames(path, problems::add));
        return "class " + className + " is not on the class path"
                + (problems.isEmpty() ? suggestion : "; " + problems.getFirst());
    }

    /** The rest of a sentence about a class or method that cannot be linked. */
    public static String describe(Throwable failure) {
        if (failure instanceof BoundedLoader.TooLarge) {
            return "cannot be loaded: " + failure.getMessage();
        }
        return failure instanceof NoClassDefFoundError && failure.getCause() instanceof ClassNotFoundException missing
                ? "needs " + missing.getMessage() + ", which is not on the class path; add its jar to --cp"
                : "cannot be loaded: " + failure.toString().lines().findFirst().orElse("");
    }

    /** The classes on a path. An entry that cannot be read is a problem, and is left out. */
    public static List<String> classNames(String path, Consumer<String> problems) {
        List<String> names = new ArrayList<>();
        for (Path entry : entries(path)) {
            try {
                List<String> files = files(entry);
                for (String nest : NESTS) {
                    if (files.stream().anyMatch(file -> file.startsWith(nest + "classes/"))) {
                        problems.accept(
                                "%s keeps classes in %s; unpack it, and explain %2$sclasses with --cp '%2$slib/*'"
                                        .formatted(entry, nest));
                    }
                }
                files.stream()
                        .filter(file -> NESTS.stream().noneMatch(file::startsWith))
                        .filter(file -> file.endsWith(SUFFIX)
                                && !file.startsWith("META-INF/")
                                && !file.endsWith("-info" + SUFFIX))
                        .map(file -> file.substring(0, file.length() - SUFFIX.length())
                                .replace('/', '.'))
                        .forEach(names::add);
            } catch (IOException e) {
                problems.accept(entry + " is damaged, or is not a jar: " + e.getMessage());
            }
        }
        return names.stream().distinct().sorted().toList();
    }

    private static List<String> files(Path entry) throws IOException {
        if (Files.isDirectory(entry)) {
            try (Stream<Path> files = Files.walk(entry)) {
                return files.map(file -> entry.relativize(file).toString()).toList();
            }
        }
        try (JarFile jar = new JarFile(entry.toFile())) {
            jar.getManifest(); // A class loader skips a jar in silence if its manifest is huge.
            return jar.stream().map(ZipEntry::getName).toList();
        }
    }

    private static List<Path> entries(String path) {
        List<Path> entries = new ArrayList<>();
        for (String entry : path.split(File.pathSeparator, -1)) {
            File[] jars = entry.endsWith("*")
                    ? new File(entry.replaceFirst("\\*$", ".")).listFiles((_, name) -> name.endsWith(".jar"))
                    : null;
            if (jars != null) {
                Stream.of(jars).sorted().map(File::toPath).forEach(entries::add);
            } else if (!entry.isEmpty()) {
                if (!new File(entry).exists()) {
                    throw new BadOptionException("no such file or directory: " + entry);
                }
                entries.add(Path.of(entry));
            }
        }
        return entries;
    }

    @Override
    public void close() throws IOException {
        loader.close();
    }
}
