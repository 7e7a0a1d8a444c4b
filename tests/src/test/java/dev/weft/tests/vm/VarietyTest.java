package dev.weft.tests.vm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;

import dev.weft.tests.harness.Effort;
import dev.weft.tests.harness.HostCpu;
import dev.weft.tests.harness.Jvm;
import dev.weft.tests.loops.Corpus;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicContainer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.ValueSource;

class VarietyTest {
    /** Each collector once, and each object layout once. */
    static final List<String> HEAPS = List.of(
            "-XX:+UseG1GC -XX:+UseCompactObjectHeaders",
            "-XX:+UseParallelGC -XX:-UseCompressedOops",
            "-XX:+UseSerialGC -XX:ObjectAlignmentInBytes=32",
            "-XX:+UseZGC");

    /** The cases that reach arrays through references, since those differ between heaps, and one of each other kind. */
    private static final String SAMPLE =
            "Places|rgbToGray|freshArray|swapPairs|Lookups.hex$|longSelect|multiplyAddRow|crc32";

    @TestFactory
    Stream<DynamicContainer> casesAgreeOnEveryHeap() {
        return HEAPS.stream()
                .map(heap ->
                        dynamicContainer(heap, Corpus.all().matching(SAMPLE).on(jvm(heap), Effort.QUICK)));
    }

    @ParameterizedTest
    @FieldSource("HEAPS")
    void arraysMayMoveInMidLoop(String heap) {
        jvm(heap).with(MovingArrays.OPTIONS).onRequest().run(MovingArrays.class);
    }

    @Test
    void arraysMayHaveNearlyTwoToThe31Elements() {
        Jvm.host().with(HugeArrays.OPTIONS).onRequest().run(HugeArrays.class);
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void nothingOutsideAnArrayIsRead() {
        Jvm.host().with(GuardPages.OPTIONS).onRequest().run(GuardPages.class);
    }

    @Test
    @EnabledIf(HostCpu.HAS_AVX512)
    void nothingOutsideAnArrayIsReadByAvx2() {
        jvm("-XX:UseAVX=2").with(GuardPages.OPTIONS).onRequest().run(GuardPages.class, "3");
    }

    @Test
    void aTruncatedMappingThrows() {
        Jvm.host().with(TruncatedFiles.OPTIONS).onRequest().run(TruncatedFiles.class);
    }

    @ParameterizedTest
    @ValueSource(strings = {"-XX:+UseG1GC", "-XX:UseAVX=2"})
    @EnabledOnOs(architectures = {"amd64", "x86_64"})
    void aSkippedElementKeepsAnotherThreadsUpdate(String option) {
        assertThat(jvm(option).onRequest().run(SharedArrays.class)).contains("raced conditionalInts");
    }

    private static Jvm jvm(String options) {
        return Jvm.host().with(options.split(" "));
    }
}
