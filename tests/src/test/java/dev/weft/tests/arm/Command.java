package dev.weft.tests.arm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import java.io.IOException;
import java.util.List;

/** A program that has run. If it is missing, the test is skipped, except in CI, where it fails. */
record Command(int status, String output) {

    static Command run(String... command) {
        return run(List.of(command));
    }

    static Command run(List<String> command) {
        return run(new ProcessBuilder(command));
    }

    static Command run(ProcessBuilder builder) {
        try {
            Process process = builder.redirectErrorStream(true).start();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            return new Command(process.onExit().join().exitValue(), output);
        } catch (IOException e) {
            assertThat(System.getenv("CI")).withFailMessage(e.toString()).isNull();
            return abort(e.toString());
        }
    }

    /** Its output. */
    String succeeded() {
        assertThat(status).as(output).isZero();
        return output;
    }
}
