package dev.weft.benchmarks.overhead;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/** javac compiles its own sources, from the JDK's {@code src.zip}. A round is one package, so that turns are short. */
final class Compiling implements Callable<Long> {
    private static final String MODULE = "jdk.compiler";
    private static final int FEWEST_FILES = 8;

    /** Each is alone in its tree, so javac finds the module's other packages as class files. */
    private record SourcePackage(Path tree, List<Path> files, Path classes) {}

    private final JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
    private final List<SourcePackage> packages = new ArrayList<>();
    private int rounds;

    Compiling(Path scratch) throws IOException {
        try (FileSystem zip = FileSystems.newFileSystem(Path.of(System.getProperty("java.home"), "lib", "src.zip"));
                Stream<Path> all = Files.walk(zip.getPath(MODULE))) {
            for (List<Path> files : all.filter(Files::isRegularFile)
                    .collect(Collectors.groupingBy(file -> file.resolveSibling(""), TreeMap::new, Collectors.toList()))
                    .values()) {
                if (files.size() >= FEWEST_FILES) {
                    packages.add(unpack(files, scratch.resolve(Integer.toString(packages.size()))));
                }
            }
        }
    }

    private static SourcePackage unpack(List<Path> files, Path directory) throws IOException {
        Path tree = directory.resolve("sources");
        List<Path> copies = new ArrayList<>();
        for (Path file : files) {
            Path copy = tree.resolve(file.subpath(1, file.getNameCount()).toString());
            Files.createDirectories(copy.resolveSibling(""));
            copies.add(Files.copy(file, copy));
        }
        return new SourcePackage(tree, copies, Files.createDirectories(directory.resolve("classes")));
    }

    @Override
    public Long call() throws IOException {
        SourcePackage next = packages.get(rounds++ % packages.size());
        List<String> options = List.of(
                "-proc:none",
                "--patch-module",
                MODULE + "=" + next.tree(),
                "-d",
                next.classes().toString());
        try (StandardJavaFileManager files = javac.getStandardFileManager(null, null, UTF_8)) {
            var units = files.getJavaFileObjectsFromPaths(next.files());
            if (!javac.getTask(Writer.nullWriter(), files, null, options, null, units)
                    .call()) {
                throw new IllegalStateException("javac rejects the sources in " + next.tree());
            }
        }
        try (Stream<Path> written = Files.walk(next.classes())) {
            return written.filter(Files::isRegularFile)
                    .mapToLong(file -> file.toFile().length())
                    .sum();
        }
    }
}
