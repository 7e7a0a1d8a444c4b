package dev.weft.tests.aarch64;

import dev.weft.tests.generated.Dialect;
import dev.weft.tests.generated.Fuzzer;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AArch64GeneratedTest {
    @Test
    void programsAgreeWithTheInterpreter(@TempDir Path scratch) {
        try (Fuzzer fuzzer = new Fuzzer(Emulated.jvm("neoverse-n1", scratch), Dialect.FULL, scratch)) {
            fuzzer.assertAgreement(2001, 20);
        }
    }
}
