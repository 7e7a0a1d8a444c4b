package dev.weft.tests.loops;

import dev.weft.tests.harness.Effort;
import dev.weft.tests.harness.Jvm;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.condition.EnabledOnOs;

/** The corpus under each set of x86 instructions that this CPU can run. */
@EnabledOnOs(architectures = {"amd64", "x86_64"})
class X86CorpusTest {
    @TestFactory
    Stream<DynamicTest> everythingTheCpuHas() {
        return Corpus.all().on(Jvm.host(), Effort.THOROUGH);
    }

    @TestFactory
    Stream<DynamicTest> avx2() {
        return Corpus.all().on(Jvm.host().with("-XX:UseAVX=2"), Effort.THOROUGH);
    }
}
