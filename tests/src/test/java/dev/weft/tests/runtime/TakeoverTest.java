package dev.weft.tests.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The life of methods under Weft, and all that is said about them, from one run of {@link Scenarios}. */
class TakeoverTest {
    private static final String SCENARIOS = Scenarios.class.getName();

    @TempDir
    static Path directory;

    private static Run run;
    private static List<String> report;

    @BeforeAll
    static void runScenarios() throws IOException {
        run = Run.java(
                Scenarios.class,
                Jvmci.withAccess(
                        "-XX:CompileCommand=quiet",
                        "-XX:CompileCommand=inline," + SCENARIOS + "::inlined",
                        "-XX:CompileCommand=dontinline," + SCENARIOS + "::shortAtFirst",
                        "-XX:StartFlightRecording=settings=none,+dev.weft.Decision#enabled=true,filename="
                                + directory.resolve("run.jfr"),
                        "-Xlog:class+init:file=" + directory.resolve("classes.log"),
                        "-Dweft.log=true",
                        "-Dweft.report=" + directory.resolve("report.jsonl"),
                        "-Dweft.dump=" + directory.resolve("dump"),
                        "-Dweft.include=dev.weft.tests.*",
                        "-Dweft.exclude=*#excluded,*#check"));
        report = Files.readAllLines(directory.resolve("report.jsonl"));
    }

    private static void assertReached(String scenario) {
        assertThat(run.out().lines()).as(run.err()).contains(scenario);
    }

    @Test
    void aCallerThatInlinedTheMethodSwitchesOverWhileItRuns() {
        assertReached("inlined");
    }

    @Test
    void aLoopInAMethodThatIsCalledOnceIsTakenOver() {
        assertReached("running");
    }

    @Test
    void theCodeComesBackAfterAnException() {
        assertReached("exception");
    }

    @Test
    void repeatedDeoptimizationHandsTheMethodBackToC2() {
        assertReached("backed off");
    }

    @Test
    void aClassLoaderWithOptimizedCodeIsUnloaded() {
        assertReached("unloaded");
    }

    @Test
    void aLoopThatWasShortAtFirstGetsASecondLook() {
        assertReached("second look");
    }

    @Test
    void theProgramSeesNoExtraThreadAndEnds() {
        assertReached("threads [main]");
        run.succeeded();
    }

    @Test
    void theProgramIsVerifiedAndTheCompilerIsNot() throws IOException {
        assertThat(Files.readAllLines(directory.resolve("classes.log")))
                .filteredOn(line -> line.contains("Start class verification"))
                .anyMatch(line -> line.endsWith(SCENARIOS))
                .noneMatch(line -> line.contains("jdk.graal.compiler") && !line.contains("/0x"));
    }

    @Test
    void theReportHasTheFieldsOfTheContract() {
        String start = "\\{\"method\":\"" + SCENARIOS + "#%s\",\"line\":[1-9]\\d*,\"outcome\":";
        assertThat(report)
                .anyMatch(line -> line.matches(start.formatted("inlined") + "\"optimized\",\"passes\":\\[\".*}"))
                .anyMatch(line -> line.matches(start.formatted("recurrence") + "\"declined\",\"reason\":\".+}"))
                .noneMatch(line -> line.contains("#excluded") || line.contains("\"failed\""));
    }

    @Test
    void theLogHasALineForEachDecision() {
        assertThat(run.err().lines().filter(line -> line.startsWith("weft: ") && !line.startsWith("weft: idle")))
                .hasSameSizeAs(report);
    }

    @Test
    void decisionsHaveTheirTimeAndShare() {
        assertThat(Report.number(report, "#inlined", "\"optimized\"", "share")).isBetween(0.01, 1.0);
        assertThat(Report.number(report, "#unstable", "\"optimized\"", "time"))
                .isGreaterThan(Report.number(report, "#inlined", "\"optimized\"", "time"));
    }

    @Test
    void flightRecorderHasTheDecisions() throws IOException {
        assertThat(RecordingFile.readAllEvents(directory.resolve("run.jfr")))
                .filteredOn(event -> event.getEventType().getName().equals("dev.weft.Decision"))
                .extracting(event -> event.getString("outcome") + " " + event.getString("method"))
                .contains("optimized " + SCENARIOS + "#inlined", "declined " + SCENARIOS + "#recurrence");
    }

    @Test
    void onlyInstalledMethodsAreDumped() throws IOException {
        try (Stream<Path> files = Files.list(directory.resolve("dump"))) {
            assertThat(files)
                    .allSatisfy(file -> assertThat(file).isNotEmptyFile().hasExtension("bin"))
                    .extracting(file -> file.getFileName().toString())
                    .anyMatch(name -> name.startsWith(SCENARIOS + ".inlined"))
                    .noneMatch(name -> name.contains("recurrence"));
        }
    }
}
