package dev.weft.tests.aarch64;

import dev.weft.tests.generated.Dialect;
import dev.weft.tests.generated.Fuzzer;
import dev.weft.tests.harness.Effort;
import dev.weft.tests.harness.Jvm;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AArch64GeneratedTest {
    @Test
    void programsAgreeWithTheInterpreter(@TempDir Path scratch) {
        Jvm jvm = Emulated.jvm("neoverse-n1", scratch).with("-Dweft.force=true");
        try (Fuzzer fuzzer = new Fuzzer(jvm, Effort.BRIEF, Dialect.FULL, scratch)) {
            fuzzer.assertAgreement(30001, 12);
        }
    }
}
