package dev.weft.tests.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.tests.harness.ClassPaths;
import dev.weft.tests.harness.Jvm;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;

/** A command that has ended, with its two streams kept apart. */
public record Run(int status, String out, String err) {
    static final Path WEFT = Jvm.PROJECT_ROOT.resolve("bin/weft");
    static final String TEST_CLASSES = ClassPaths.locationOf(Run.class);

    static Run of(ProcessBuilder command) {
        try {
            Path out = Files.createTempFile("weft", ".out");
            Path err = Files.createTempFile("weft", ".err");
            Process process = command.redirectOutput(out.toFile())
                    .redirectError(err.toFile())
                    .start();
            try {
                assertThat(process.waitFor(4, TimeUnit.MINUTES))
                        .as("%s ended", command.command())
                        .isTrue();
                return new Run(process.exitValue(), Files.readString(out), Files.readString(err));
            } finally {
                process.destroyForcibly();
                Files.delete(out);
                Files.delete(err);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    public static Run weft(String... arguments) {
        return of(command(WEFT, arguments));
    }

    /** Compiles a source text into a directory. */
    public static void javac(Path file, String text, String debugOption) throws IOException {
        String source = Files.writeString(file, text).toString();
        ToolProvider javac = ToolProvider.findFirst("javac").orElseThrow();
        assertThat(javac.run(System.out, System.err, debugOption, "-proc:none", source))
                .isZero();
    }

    /** Runs a test's main class under the flag. */
    static Run java(Class<?> main, String... options) {
        return of(javaCommand(main, options));
    }

    static ProcessBuilder javaCommand(Class<?> main, String... options) {
        ProcessBuilder command = command(WEFT, "java", "-cp", TEST_CLASSES);
        command.command().addAll(List.of(options));
        command.command().add(main.getName());
        return command;
    }

    static ProcessBuilder command(Path program, String... arguments) {
        return new ProcessBuilder(Stream.concat(Stream.of(program.toString()), Stream.of(arguments))
                .toArray(String[]::new));
    }

    public Run succeeded() {
        assertThat(status).as("exit status, after:%n%s%s", out, err).isZero();
        return this;
    }

    /** Asserts a failure with nothing but one line on standard error, and gives that line. */
    public String onlyError() {
        assertThat(status).as("exit status").isNotZero();
        assertThat(out).isEmpty();
        assertThat(err).hasLineCount(1).startsWith("weft: ");
        return err;
    }
}
