package dev.weft.tests.gf2;

import dev.weft.tests.harness.Effort;
import dev.weft.tests.harness.Jvm;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class Gf2Test {
    @TestFactory
    Stream<DynamicTest> everythingTheCpuHas() {
        return Gf2Corpus.all().on(Jvm.host(), Effort.QUICK);
    }

    @TestFactory
    Stream<DynamicTest> oldestInstructions() {
        // Without GFNI, Integer.reverse becomes the same shuffles that C2 makes of it.
        return Gf2Corpus.all()
                .mayDecline("ByteMaps.oneChangedEntry", "ByteMaps.reverseInts")
                .on(
                        Jvm.host().with("-XX:MaxVectorSize=32", "-Dweft.features=-gfni,-vpclmulqdq,-avx512vbmi"),
                        Effort.QUICK);
    }

    @ParameterizedTest
    @ValueSource(ints = {16, 32, 64})
    void crcsMatchPublishedValuesAtEveryLengthAndAlignment(int vectorSize) {
        Jvm.host().onRequest().with("-XX:MaxVectorSize=" + vectorSize).run(CrcVectors.class);
    }

    @Test
    void aTableMayChangeBetweenCalls() {
        Jvm.host().onRequest().run(ChangingTable.class);
        Jvm.host().onRequest().with("-Dweft.features=-gfni").run(ChangingTable.class);
    }
}
