package dev.weft.plugin.agent.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.plugin.agent.options.Options;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReporterTest {
    private static final Decision HOSTILE = new Decision("a\"b\\c#d\n\033[2Jé", 7, new Decision.Declined("why", "how"));

    @TempDir
    Path directory;

    private final ByteArrayOutputStream err = new ByteArrayOutputStream();

    private Reporter reporter(Map<String, String> settings) {
        Properties properties = new Properties();
        properties.putAll(settings);
        return new Reporter(Options.parse(properties), new PrintStream(err, true, UTF_8));
    }

    @Test
    void namesStayText() {
        Path report = directory.resolve("report.jsonl");
        reporter(Map.of("weft.report", report.toString(), "weft.log", "true")).report(HOSTILE);
        assertThat(report)
                .content()
                .hasLineCount(1)
                .startsWith("{\"method\":\"a\\\"b\\\\c#d\\u000a\\u001b[2J\\u00e9\",\"line\":7,"
                        + "\"outcome\":\"declined\",\"reason\":\"why\",\"hint\":\"how\",\"time\":");
        assertThat(err.toString(UTF_8)).hasLineCount(1).doesNotContain("\033");
    }

    @Test
    void aDumpStaysInItsDirectoryWhateverTheName() throws IOException {
        Path dump = directory.resolve("dump");
        reporter(Map.of("weft.dump", dump.toString())).dump("../../x", "y\n".repeat(300), () -> new byte[] {1, 2});
        try (Stream<Path> files = Files.list(dump)) {
            assertThat(files).singleElement().satisfies(file -> assertThat(file).hasBinaryContent(new byte[] {1, 2}));
        }
    }

    @Test
    void aFullDiskIsMentionedOnce() {
        Reporter reporter = reporter(Map.of("weft.report", "/dev/full"));
        reporter.report(HOSTILE);
        reporter.report(HOSTILE);
        assertThat(err.toString(UTF_8)).hasLineCount(1).contains("weft.report");
    }
}
