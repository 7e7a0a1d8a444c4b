package dev.weft.tests.loops;

import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;

import dev.weft.tests.harness.Cases;
import dev.weft.tests.harness.Effort;
import dev.weft.tests.harness.HostCpu;
import dev.weft.tests.harness.Jvm;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicContainer;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.condition.EnabledOnOs;

/** The corpus under each set of x86 instructions that this CPU can run. */
@EnabledOnOs(architectures = {"amd64", "x86_64"})
class X86CorpusTest {
    /** The rarer settings share the corpus between them. */
    private static final int SHARES = 4;

    @TestFactory
    Stream<DynamicTest> everythingTheCpuHas() {
        return Corpus.all().on(Jvm.host().withC2(), Effort.THOROUGH);
    }

    @TestFactory
    @EnabledIf(HostCpu.HAS_AVX512)
    Stream<DynamicTest> avx2() {
        return Corpus.all().on(Jvm.host().with("-XX:UseAVX=2"), Effort.QUICK);
    }

    /** Graal's own code and spills are then AVX-512, around kernels that are not. */
    @TestFactory
    @EnabledIf(HostCpu.HAS_AVX512)
    Stream<DynamicTest> avx2CodeInAnAvx512Jvm() {
        return share(0, "-Dweft.features=-avx512f");
    }

    /** As on a Skylake server. */
    @TestFactory
    @EnabledIf(HostCpu.HAS_AVX512)
    Stream<DynamicTest> withoutBytePermutes() {
        return share(1, "-Dweft.features=-avx512vbmi,-gfni");
    }

    @TestFactory
    @EnabledIf(HostCpu.HAS_AVX512)
    Stream<DynamicTest> vectorsOf32Bytes() {
        return share(2, "-XX:MaxVectorSize=32");
    }

    @TestFactory
    Stream<DynamicTest> vectorsOf16Bytes() {
        return share(3, "-XX:MaxVectorSize=16");
    }

    @TestFactory
    @EnabledIf(HostCpu.HAS_AVX512)
    Stream<DynamicTest> avx2WithoutGfni() {
        Jvm jvm = Jvm.host().with("-XX:UseAVX=2", "-Dweft.features=-gfni");
        return Corpus.all().matching("BitMaps|byteShifts").on(jvm, Effort.QUICK);
    }

    @TestFactory
    Stream<DynamicContainer> avx2MasksStoresInTwoWays() {
        return Stream.of("+slow-vpmaskmov", "-slow-vpmaskmov").map(feature -> {
            Jvm jvm = Jvm.host().with("-XX:UseAVX=2", "-Dweft.features=" + feature, "-Dweft.force=true");
            return dynamicContainer(feature, Cases.in(ConditionalStores.class).on(jvm, Effort.THOROUGH));
        });
    }

    @TestFactory
    @EnabledIf(HostCpu.HAS_AVX512)
    Stream<DynamicTest> filtersInRegisters() {
        return Cases.in(Filters.class).on(Jvm.host(), Effort.THOROUGH);
    }

    /** The model takes only some of these. */
    @TestFactory
    Stream<DynamicTest> filtersLaneByLane() {
        return Cases.in(Filters.class).on(Jvm.host().with("-XX:UseAVX=2", "-Dweft.force=true"), Effort.THOROUGH);
    }

    /** With short vectors, since a kernel gains on the scalar iterations that C2 runs around long ones. */
    @TestFactory
    Stream<DynamicTest> whatC2VectorizesIsLeftToIt() {
        Jvm jvm = Jvm.host().with("-XX:UseAVX=2", "-XX:MaxVectorSize=16", "-Dweft.features=-gfni");
        return Cases.in(UnitStrides.class).on(jvm, Effort.QUICK);
    }

    /** As in a service whose JIT is busy: the JDK's argument checks have no profile, and must not pass for exits. */
    @TestFactory
    Stream<DynamicTest> helpersWithoutAProfile() {
        Jvm jvm = Jvm.host().with("-XX:Tier0ProfilingStartPercentage=1000000");
        return Corpus.all()
                .matching("rareThrow|heapBuffers|BufferPosition|eitherByteOrder|handleOnABuffer")
                .on(jvm, Effort.BRIEF);
    }

    /** These test the code, whether or not it gains under such a setting. */
    private static Stream<DynamicTest> share(int number, String option) {
        return Corpus.all().every(SHARES, number).on(Jvm.host().with(option, "-Dweft.force=true"), Effort.QUICK);
    }
}
