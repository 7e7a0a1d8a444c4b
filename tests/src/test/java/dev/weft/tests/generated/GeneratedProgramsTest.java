package dev.weft.tests.generated;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.tests.generated.Fuzzer.Finding;
import dev.weft.tests.harness.Jvm;
import dev.weft.tests.harness.Verdict.Status;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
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

    @Test
    @EnabledOnOs(architectures = {"amd64", "x86_64"})
    void agreeWithTheInterpreterOnAvx2() {
        try (Fuzzer fuzzer = new Fuzzer(Jvm.host().with("-XX:UseAVX=2"), Dialect.FULL, scratch)) {
            fuzzer.assertAgreement(1001, 100);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aPlantedBugIsFoundAndShrunk(PlantedBug bug) throws IOException {
        try (Fuzzer fuzzer = new Fuzzer(Jvm.host().with(bug.agentOption(scratch)), Dialect.FULL, scratch)) {
            Finding found =
                    fuzzer.run(1, 500).filter(Finding::isFault).findFirst().orElseThrow();
            Finding shrunk = fuzzer.shrink(found);

            assertThat(shrunk.verdict().status()).as("%s", shrunk).isEqualTo(Status.WRONG);
            assertThat(shrunk.program().source().length())
                    .isLessThan(found.program().source().length());
            assertThat(shrunk.program().source().lines()).hasSizeLessThan(20);
        }
    }
}
