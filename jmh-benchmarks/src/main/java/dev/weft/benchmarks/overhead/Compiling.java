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
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/** javac compiles its own sources, from the JDK's {@code src.zip}. */
final class Compiling implements Callable<Long> {
    private static final String MODULE = "jdk.compiler";

    private final JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
    private final List<Path> sources = new ArrayList<>();
    private final Path tree;
    private final Path classes;

    Compiling(Path scratch) throws IOException {
        tree = scratch.resolve("sources");
        classes = Files.createDirectories(scratch.resolve("classes"));
        try (FileSystem zip = FileSystems.newFileSystem(Path.of(System.getProperty("java.home"), "lib", "src.zip"));
                Stream<Path> files = Files.walk(zip.getPath(MODULE, "com"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                Path copy = tree.resolve(zip.getPath(MODULE).relativize(file).toString());
                Files.createDirectories(copy.resolveSibling(""));
                sources.add(Files.copy(file, copy));
            }
        }
    }

    @Override
    public Long call() throws IOException {
        List<String> options = List.of("-proc:none", "--patch-module", MODULE + "=" + tree, "-d", classes.toString());
        try (StandardJavaFileManager files = javac.getStandardFileManager(null, null, UTF_8)) {
            var units = files.getJavaFileObjectsFromPaths(sources);
            if (!javac.getTask(Writer.nullWriter(), files, null, options, null, units)
                    .call()) {
                throw new IllegalStateException("javac rejects the sources of " + MODULE);
            }
        }
        try (Stream<Path> written = Files.walk(classes)) {
            return written.filter(Files::isRegularFile)
                    .mapToLong(file -> file.toFile().length())
                    .sum();
        }
    }
}
