package dev.weft.tests.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.plugin.agent.options.Options;
import dev.weft.plugin.agent.report.Decision;
import dev.weft.plugin.agent.report.Reporter;
import java.io.BufferedReader;
import java.io.IOException;
import java.lang.ref.Reference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** JVMs that were given the same {@code weft.report} and {@code weft.dump}. */
@Timeout(120)
class SharedReportTest {
    private static final int LINES = 500;

    @TempDir
    Path directory;

    /** Reports, reads the report as a program may, and stays until its input ends. */
    static final class Writer {
        public static void main(String[] args) throws IOException {
            Reporter reporter = new Reporter(Options.parse(System.getProperties()), System.err);
            for (int line = 1; line <= LINES; line++) {
                reporter.report(new Decision(args[0], line, new Decision.Declined("why", "")));
            }
            reporter.dump("Codec", "encode", () -> new byte[] {Byte.parseByte(args[0])});
            byte[] report = Files.readAllBytes(Path.of(System.getProperty("weft.report")));
            System.gc();
            System.out.println(report.length);
            try {
                System.in.readAllBytes();
            } finally {
                Reference.reachabilityFence(reporter);
            }
        }
    }

    @Test
    void jvmsThatOverlapKeepEachOthersLinesAndOneThatIsAloneStartsAfresh() throws Exception {
        Path report = Files.writeString(directory.resolve("report.jsonl"), "from an earlier run\n");
        List<Process> writers = new ArrayList<>();
        try {
            for (int i = 0; i < 3; i++) {
                writers.add(start(report, i));
            }
            for (Process writer : writers) {
                awaitLines(writer);
            }
            // All three have read the file by now, and the latecomer knows it by another name.
            writers.add(start(Files.createSymbolicLink(directory.resolve("link"), report), 3));
            awaitLines(writers.getLast());
        } finally {
            writers.forEach(writer -> writer.destroyForcibly().onExit().join());
        }
        assertThat(withoutTimes(report).sorted().toList())
                .isEqualTo(IntStream.range(0, 4)
                        .boxed()
                        .flatMap(SharedReportTest::linesOf)
                        .sorted()
                        .toList());
        try (Stream<Path> dumps = Files.list(directory.resolve("dump"))) {
            assertThat(dumps)
                    .extracting(dump -> (int) Files.readAllBytes(dump)[0])
                    .containsExactlyInAnyOrder(0, 1, 2, 3);
        }

        Process alone = start(report, 4);
        alone.getOutputStream().close();
        assertThat(alone.waitFor()).isZero();
        assertThat(withoutTimes(report).toList()).isEqualTo(linesOf(4).toList());
    }

    private static Stream<String> withoutTimes(Path report) {
        return Report.read(report).stream().map(line -> line.replaceFirst(",\"time\":[\\d.]+}$", "}"));
    }

    private static Stream<String> linesOf(int writer) {
        return IntStream.rangeClosed(1, LINES)
                .mapToObj(line -> "{\"method\":\"%d\",\"line\":%d,\"outcome\":\"declined\",\"reason\":\"why\"}"
                        .formatted(writer, line));
    }

    private Process start(Path report, int name) throws IOException {
        return Run.command(
                        Path.of(System.getProperty("java.home"), "bin", "java"),
                        "-Dweft.report=" + report,
                        "-Dweft.dump=" + directory.resolve("dump"),
                        "-cp",
                        System.getProperty("java.class.path"),
                        Writer.class.getName(),
                        String.valueOf(name))
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
    }

    private static void awaitLines(Process writer) throws IOException {
        BufferedReader out = writer.inputReader();
        assertThat(out.readLine()).isNotNull();
    }
}
