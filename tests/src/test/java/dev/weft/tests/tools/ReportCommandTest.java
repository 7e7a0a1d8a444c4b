package dev.weft.tests.tools;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.tests.harness.Jvm;
import dev.weft.tests.runtime.Run;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportCommandTest {
    /** The first release wrote this while it ran the workloads of its demo. */
    private static final Path RELEASED =
            Jvm.PROJECT_ROOT.resolve("tests/src/test/resources/reports/first-release.jsonl");

    /** Half of the time goes five times as fast, which leaves 0.6 of it. */
    private static final List<String> RUN = List.of(
            line("A#cold", "declined", 1.0, 0.05, "\"reason\":\"no arrays\""),
            line("A#hot", "optimized", 2.0, 0.5, "\"estimatedSpeedUp\":9.0"),
            line("A#hot", "declined", 2.0, 0.5, "\"reason\":\"its other loop\""),
            line("A#lost", "optimized", 2.5, 0.2, "\"estimatedSpeedUp\":3.0"),
            line("A#quit", "optimized", 2.6, 0.1, "\"estimatedSpeedUp\":4.0"),
            line("A#hot", "measured", 3.0, 0.1, "\"measuredSpeedUp\":5.0"),
            line("A#lost", "declined", 4.0, 0.2, "\"reason\":\"C2 has it back\",\"measuredSpeedUp\":0.9"),
            line("A#quit", "declined", 5.0, 0.1, "\"reason\":\"it keeps deoptimizing\""));

    @TempDir
    Path directory;

    @Test
    void theHottestComeFirstWithTheirLastOutcomes() throws IOException {
        Run run = Run.weft("report", file(RUN)).succeeded();
        assertThat(run.err()).isEmpty();
        assertThat(run.out().lines().map(line -> line.strip().replaceAll(" +", " ")))
                .containsExactly(
                        "share speed-up method",
                        "50.0% 5.0x A#hot",
                        "optimized",
                        "20.0% 0.90x A#lost",
                        "declined: C2 has it back",
                        "10.0% A#quit",
                        "declined: it keeps deoptimizing",
                        "5.0% A#cold",
                        "declined: no arrays",
                        "",
                        "Weft took 1 of 4 methods.",
                        "By the shares and the measured speed-ups, the whole program runs about 1.67x as fast, once compiled.");
    }

    @Test
    void severalRunsCountAlike() throws IOException {
        String other = file(List.of(line("B#only", "declined", 1.0, 0.8, "\"reason\":\"serial\"")));
        assertThat(Run.weft("report", file(RUN), other).succeeded().out())
                .containsSubsequence("40.0%", "B#only", "25.0%", "A#hot", "about 1.25x");
    }

    @Test
    void twoPhasesGainNoMoreThanEachDoes() throws IOException {
        List<String> phases = List.of(
                line("A#first", "measured", 5.0, 1, "\"measuredSpeedUp\":10"),
                line("A#second", "measured", 60.0, 1, "\"measuredSpeedUp\":10"));
        assertThat(Run.weft("report", file(phases)).succeeded().out()).contains("about 10.0x");
    }

    @Test
    void aReportOfTheFirstReleaseHasEstimatesAndNoShares() {
        Run run = Run.weft("report", RELEASED.toString()).succeeded();
        assertThat(run.err()).isEmpty();
        assertThat(run.out())
                .containsSubsequence(
                        "~60.6x  org.tukaani.xz.check.CRC64#update",
                        "~13.6x  dev.weft.plugin.demo.Workload#toGray",
                        "declined: result needs its value from the previous iteration",
                        "Weft took 5 of 6 methods.",
                        "the gain of the whole program is unknown");
    }

    @Test
    void damagedLinesAreNamedAndTheRestCounts() throws IOException {
        List<String> lines = new ArrayList<>(RUN);
        lines.addAll(
                1,
                List.of(
                        RUN.get(1).substring(0, 40),
                        "[".repeat(100_000),
                        line("A#huge", "measured", 1.0, 7, "\"measuredSpeedUp\":2"),
                        "{\"outcome\":\"measured\"}",
                        line("A#new", "pondered", 1.0, 0.1, "\"reason\":\"\""),
                        "\u0000\u001b[2J"));
        Run run = Run.weft("report", file(lines)).succeeded();
        assertThat(run.out()).contains("1 of 4 methods", "about 1.67x");
        assertThat(run.err())
                .hasLineCount(6)
                .containsSubsequence(
                        "line 2: it is cut short",
                        "line 3: it is not a JSON object",
                        "line 4: its \"share\"",
                        "line 5: it has no text for \"method\"",
                        "line 6: its outcome",
                        "6 damaged lines in all");
    }

    @Test
    void anEditorsMarkAndLineEndsChangeNothing() throws IOException {
        Path saved = Files.writeString(directory.resolve("saved"), "\uFEFF" + String.join(" \r\n\r\n", RUN));
        assertThat(Run.weft("report", saved.toString())).isEqualTo(Run.weft("report", file(RUN)));
    }

    @Test
    void aLongReportFitsAScreenAndItsNamesStayText() throws IOException {
        String file = file(IntStream.range(0, 25)
                .mapToObj(i -> line("A#m\\u001b" + i, "waiting", i, 0.01, "\"reason\":\"no\\ncore\""))
                .toList());
        assertThat(Run.weft("report", file).out())
                .hasLineCount(25)
                .contains("and 15 more", "gains nothing")
                .doesNotContain("\u001b");
        assertThat(Run.weft("report", "--all", file).out()).contains("A#m\\u001b24");
    }

    @Test
    void whatIsNoReportGetsOneLine() throws IOException {
        Path wide = Files.write(directory.resolve("wide"), RUN, UTF_16);
        Path huge = directory.resolve("huge");
        try (RandomAccessFile sparse = new RandomAccessFile(huge.toFile(), "rw")) {
            sparse.setLength(3L << 30);
        }
        assertThat(Run.weft("report").onlyError()).contains("FILE");
        assertThat(Run.weft("report", file(RUN), "/no/such.jsonl").onlyError()).contains("cannot read /no/such.jsonl");
        assertThat(Run.weft("report", directory.toString()).onlyError()).contains("cannot read " + directory);
        assertThat(Run.weft("report", wide.toString()).onlyError()).contains("UTF-8");
        assertThat(Run.weft("report", huge.toString()).onlyError()).contains("the limit for a report is 64 MB");
    }

    private static String line(String method, String outcome, double time, double share, String rest) {
        return "{\"method\":\"%s\",\"line\":7,\"outcome\":\"%s\",\"time\":%s,\"share\":%s,%s}"
                .formatted(method, outcome, time, share, rest);
    }

    private String file(List<String> lines) throws IOException {
        return Files.write(Files.createTempFile(directory, "report", ".jsonl"), lines)
                .toString();
    }
}
