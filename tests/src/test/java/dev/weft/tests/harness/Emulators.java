package dev.weft.tests.harness;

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
        Command fetch =
                Command.run(Jvm.PROJECT_ROOT.resolve("bin/fetch-emulators").toString());
        if (fetch.status() != 0) {
            Command.skipUnlessInCi(fetch.output());
        }
        return Path.of(fetch.output().lines().toList().getLast());
    }
}
