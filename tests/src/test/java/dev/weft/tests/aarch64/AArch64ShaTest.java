package dev.weft.tests.aarch64;

import dev.weft.tests.sha.ShaTest;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Released digests on an emulated Cortex-A57. */
class AArch64ShaTest {
    @TestFactory
    Stream<DynamicTest> cortexA57(@TempDir Path dumps) {
        return ShaTest.run(Emulated.jvm("cortex-a57", dumps), List.of("SHA-1", "feeding256"));
    }
}
