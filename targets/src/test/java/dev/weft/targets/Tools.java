package dev.weft.targets;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.opentest4j.TestAbortedException;

/** Runs LLVM's tools and the emulators. Without them a test is skipped, except in CI, where it fails. */
public final class Tools {
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Result(int status, byte[] output, String errors) {}

    private Tools() {}

    /** The standard output of a command that must succeed. */
    public static byte[] run(String... command) {
        Result result = execute(command);
        assertThat(result.status()).as("%s: %s", command[0], result.errors()).isZero();
        return result.output();
    }

    /** A program that {@code bin/fetch-emulators} provides, such as {@code qemu-aarch64}. */
    public static String emulator(String name) {
        Result result = execute(Path.of(System.getProperty("project.root"), "bin", "fetch-emulators")
                .toString());
        if (result.status() != 0) {
            throw missing(result.errors());
        }
        return Path.of(new String(result.output(), UTF_8).strip(), name).toString();
    }

    private static Result execute(String... command) {
        try {
            Process process = new ProcessBuilder(command).start();
            CompletableFuture<String> errors = CompletableFuture.supplyAsync(
                    () -> String.join("\n", process.errorReader(UTF_8).lines().toList()));
            byte[] output = process.getInputStream().readAllBytes();
            return new Result(process.onExit().join().exitValue(), output, errors.join());
        } catch (IOException e) {
            throw missing(e.toString());
        }
    }

    private static TestAbortedException missing(String reason) {
        assertThat(System.getenv("CI")).withFailMessage(reason).isNull();
        return new TestAbortedException(reason);
    }
}
