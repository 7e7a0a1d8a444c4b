package dev.weft.tests.generated;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weft.tests.harness.Case;
import dev.weft.tests.harness.ClassPaths;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/** Compiles programs inside this JVM, many at a time. */
public final class Javac {
    private final JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    private final StandardJavaFileManager files = compiler.getStandardFileManager(null, null, UTF_8);
    private final Path scratch;

    public Javac(Path scratch) {
        this.scratch = scratch;
    }

    /** Returns a new directory that holds the programs' classes. */
    public Path compile(List<Program> programs) {
        try {
            Path classes = Files.createTempDirectory(Files.createDirectories(scratch), "classes");
            String harness = ClassPaths.locationOf(Case.class);
            List<String> options = List.of("-proc:none", "-g", "-cp", harness, "-d", classes.toString());
            List<JavaFileObject> sources = programs.stream()
                    .map(p -> SimpleJavaFileObject.forSource(
                            URI.create("string:///" + p.className() + ".java"), p.source()))
                    .toList();
            StringWriter errors = new StringWriter();
            if (!compiler.getTask(errors, files, null, options, null, sources).call()) {
                throw new IllegalStateException("the generator wrote invalid Java:\n" + errors);
            }
            return classes;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
