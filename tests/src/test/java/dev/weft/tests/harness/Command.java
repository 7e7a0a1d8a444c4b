package dev.weft.tests.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/** A program that has run. If it is missing, the test is skipped, except in CI, where it fails. */
public record Command(int status, String output) {

    public static Command run(String... command) {
        return run(List.of(command));
    }

    public static Command run(List<String> command) {
        return run(new ProcessBuilder(command));
    }

    public static Command run(ProcessBuilder builder) {
        try {
            return waitFor(builder.redirectErrorStream(true).start());
        } catch (IOException e) {
            return skipUnlessInCi(e.toString());
        }
    }

    static Command waitFor(Process process) {
        try {
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            return new Command(process.onExit().join().exitValue(), output);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Command skipUnlessInCi(String reason) {
        assertThat(System.getenv("CI")).withFailMessage(reason).isNull();
        return abort(reason);
    }

    /** Its output. */
    public String succeeded() {
        assertThat(status).as(output).isZero();
        return output;
    }
}
