package dev.weft.tests.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A taken method stays only while the clock shows a gain. From one run of {@link ChangingData}. */
class HandBackTest {
    @TempDir
    static Path directory;

    private static Run run;
    private static List<String> report;

    @BeforeAll
    static void runScenarios() {
        Path file = directory.resolve("report.jsonl");
        run = Run.java(
                ChangingData.class,
                Jvmci.withAccess(
                        "-XX:CompileCommand=quiet",
                        "-XX:CompileCommand=dontinline,*::lateCaller",
                        "-XX:CompileCommand=dontinline,*::notInlined",
                        "-XX:CompileCommand=dontinline,*::mixOrHash",
                        "-Dweft.log=true",
                        "-Dweft.report=" + file,
                        "-Dweft.include=*#mix,*#andNibbles,*#upperCaseField,*#loopUntilHandedBack,*#work,*#mixOrHash"));
        report = Report.read(file);
    }

    @Test
    void aGainIsReportedOnceAndTheTrialsChangeNoResult() {
        assertThat(run.out().lines()).as(run.err()).contains("confirmed");
        assertThat(report).filteredOn(line -> line.contains("#mix")).satisfiesOnlyOnce(line -> assertThat(line)
                .contains("\"measured\""));
        assertThat(Report.number(report, "#mix", "\"measured\"", "measuredSpeedUp"))
                .isGreaterThan(1);
    }

    @Test
    void straightLineCodeIsTimedToo() {
        assertThat(run.out().lines()).as(run.err()).contains("straight line");
        assertThat(report)
                .anySatisfy(line -> assertThat(line).contains("#andNibbles", "\"optimized\"", "vector-reads"));
    }

    @Test
    void aLoopThatEndsOnItsDataGoesBackWhenItsRunsBecomeShort() {
        assertThat(run.out().lines()).as(run.err()).contains("short fields false");
        assertThat(Report.number(report, "#upperCaseField", "C2 has it back", "measuredSpeedUp"))
                .isLessThan(1.05);
    }

    @Test
    void aCallerThatWasCompiledMeanwhileGetsToInlineItAgain() {
        assertThat(run.out().lines()).as(run.err()).contains("late caller");
    }

    @Test
    void aLoopThatNobodyCallsAgainReachesItsWorkers() {
        assertThat(run.out().lines()).as(run.err()).contains("workers");
    }

    @Test
    void aLoopInACallThatNeverReturnsGoesBackToo() {
        assertThat(run.out().lines()).as(run.err()).contains("running loop");
        assertThat(Report.number(report, "#loopUntilHandedBack", "C2 has it back", "measuredSpeedUp"))
                .isLessThan(1.05);
    }

    @Test
    void aMethodGoesBackWhenItsTimeMovesOutOfItsVectorizedLoop() {
        assertThat(run.out().lines()).as(run.err()).contains("deserted false");
        assertThat(report)
                .anySatisfy(line -> assertThat(line).contains("#mixOrHash", "moved out of the vectorized loop"));
    }
}
