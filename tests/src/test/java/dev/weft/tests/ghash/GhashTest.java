package dev.weft.tests.ghash;

import dev.weft.tests.harness.Cases;
import dev.weft.tests.harness.Effort;
import dev.weft.tests.harness.Jvm;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class GhashTest {
    @TestFactory
    Stream<DynamicTest> spellings() {
        return Cases.in(Ghashes.class).on(Jvm.host(), Effort.BRIEF);
    }

    @Test
    void gcmMatchesPublishedVectorsAndTheJdk() {
        // Only code of tier 3 keeps counting, and without profiles the mode gets too few of its versions.
        Jvm.host()
                .onRequest()
                .with("-Xbatch", "-XX:TieredStopAtLevel=3", "-XX:-Inline")
                .run(GcmChecks.class);
    }

    @Test
    void changedTablesGiveWhatTheirContentsSay() {
        Jvm.host().onRequest().with("-Dweft.features=-vpclmulqdq").run(ChangingTables.class);
    }
}
