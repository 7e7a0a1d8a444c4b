package dev.weft.tests.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;

/** The JVMs that {@code bin/fetch-emulators} provides. Without them a test is skipped, except in CI, where it fails. */
public final class Emulators {
    private Emulators() {}

    /** The command that starts Java for {@code aarch64} or {@code arm}, on a core that QEMU knows. */
    public static List<String> java(String architecture, String cpu) {
        return List.of(
                "env",
                "QEMU_CPU=" + cpu,
                directory().resolve("java-" + architecture).toString());
    }

    public static Path directory() {
        try {
            Process fetch = new ProcessBuilder(
                            Jvm.PROJECT_ROOT.resolve("bin/fetch-emulators").toString())
                    .redirectErrorStream(true)
                    .start();
            String output = new String(fetch.getInputStream().readAllBytes(), UTF_8);
            if (fetch.onExit().join().exitValue() != 0) {
                assertThat(System.getenv("CI")).withFailMessage(output).isNull();
                abort(output);
            }
            return Path.of(output.lines().toList().getLast());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
