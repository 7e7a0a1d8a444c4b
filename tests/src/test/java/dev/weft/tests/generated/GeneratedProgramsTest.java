package dev.weft.tests.generated;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.EnumSource.Mode.EXCLUDE;

import dev.weft.tests.generated.Fuzzer.Finding;
import dev.weft.tests.harness.HostCpu;
import dev.weft.tests.harness.Jvm;
import dev.weft.tests.harness.Verdict.Status;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class GeneratedProgramsTest {
    @TempDir
    Path scratch;

    @Test
    void aSeedDecidesTheProgram() {
        assertThat(Program.generate(7, Dialect.FULL).source())
                .isEqualTo(Program.generate(7, Dialect.FULL).source())
                .isNotEqualTo(Program.generate(8, Dialect.FULL).source().replace("Program8", "Program7"));
    }

    @Test
    void agreeWithTheInterpreter() {
        try (Fuzzer fuzzer = new Fuzzer(Jvm.host(), Dialect.FULL, scratch)) {
            fuzzer.assertAgreement(1, 100);
        }
    }

    /** Forced, so that a kernel is checked even where it would gain nothing. */
    @Test
    void straightLineCodeAgreesWithTheInterpreter() {
        try (Fuzzer fuzzer = new Fuzzer(Jvm.host().with("-Dweft.force=true"), Dialect.STRAIGHT, scratch)) {
            fuzzer.assertAgreement(1, 40);
        }
    }

    @Test
    void nestsAgreeWithTheInterpreter() {
        try (Fuzzer fuzzer = new Fuzzer(Jvm.host().with("-Dweft.force=true"), Dialect.NEST, scratch)) {
            fuzzer.assertAgreement(1, 8);
        }
    }

    /** Each guess at its counts and its stride is a version, and all of them are more code than HotSpot installs. */
    @Test
    void aNestWithManyLargeVersionsIsInstalled() {
        try (Fuzzer fuzzer = new Fuzzer(Jvm.host(), Dialect.NEST, scratch)) {
            assertThat(fuzzer.run(9450, 1).map(finding -> finding.verdict().status()))
                    .containsExactly(Status.VECTORIZED);
        }
    }

    @Test
    void textLoopsAgreeWithTheInterpreter() {
        try (Fuzzer fuzzer = new Fuzzer(Jvm.host().with("-Dweft.force=true"), Dialect.TEXT, scratch)) {
            fuzzer.assertAgreement(1, 16);
        }
    }

    @Test
    void runningValuesAgreeWithTheInterpreter() {
        try (Fuzzer fuzzer = new Fuzzer(Jvm.host().with("-Dweft.force=true"), Dialect.RUNNING, scratch)) {
            fuzzer.assertAgreement(1, 50);
        }
    }

    @Test
    @EnabledIf(HostCpu.HAS_AVX512)
    void agreeWithTheInterpreterOnAvx2() {
        try (Fuzzer fuzzer = new Fuzzer(Jvm.host().with("-XX:UseAVX=2"), Dialect.FULL, scratch)) {
            fuzzer.assertAgreement(1001, 60);
        }
    }

    @ParameterizedTest
    @EnumSource(mode = EXCLUDE, names = "NO_OVERLAP_CHECKS")
    void aPlantedBugIsFound(PlantedBug bug) throws IOException {
        try (Fuzzer fuzzer = fuzzerWith(bug)) {
            assertThat(firstFault(fuzzer).verdict().status()).isEqualTo(Status.WRONG);
        }
    }

    @Test
    void aPlantedBugIsShrunk() throws IOException {
        try (Fuzzer fuzzer = fuzzerWith(PlantedBug.NO_OVERLAP_CHECKS)) {
            Finding found = firstFault(fuzzer);
            Finding shrunk = fuzzer.shrink(found);

            assertThat(shrunk.verdict().status()).as("%s", shrunk).isEqualTo(Status.WRONG);
            assertThat(shrunk.program().source().length())
                    .isLessThan(found.program().source().length());
            assertThat(shrunk.program().source().lines()).hasSizeLessThan(20);
        }
    }

    /** Graal's guard movement has such faults, which is why Weft switches it off. */
    @Test
    void aDroppedRangeCheckIsFound() {
        Jvm jvm = Jvm.host().with("-Dweft.force=true");
        Finding found;
        try (Fuzzer fuzzer = new Fuzzer(jvm.with("-Djdk.graal.SpeculativeGuardMovement=true"), Dialect.FULL, scratch)) {
            // The first seed shows the fault. The others are for when the generator or the compiler has changed.
            found = fuzzer.run(261, 400).filter(Finding::isFault).findFirst().orElseThrow();
        }
        assertThat(found.verdict().status()).as("%s", found).isEqualTo(Status.WRONG);
        assertThat(found.verdict().detail()).containsPattern("WILD .* the exception is .*IndexOutOfBoundsException");
        try (Fuzzer fuzzer = new Fuzzer(jvm, Dialect.FULL, scratch)) {
            assertThat(fuzzer.check(found.program()).verdict().status()).isIn(Status.VECTORIZED, Status.INSTALLED);
        }
    }

    private Fuzzer fuzzerWith(PlantedBug bug) throws IOException {
        return new Fuzzer(Jvm.host().with(bug.agentOption(scratch)), Dialect.FULL, scratch);
    }

    /** Among the programs that {@link #agreeWithTheInterpreter} shows to be right without the bug. */
    private static Finding firstFault(Fuzzer fuzzer) {
        return fuzzer.run(1, 100).filter(Finding::isFault).findFirst().orElseThrow();
    }
}
