package dev.weft.tests.cost;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.tests.harness.Jit;
import dev.weft.tests.harness.Jvm;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DecisionsTest {
    private static List<String> log;

    @BeforeAll
    static void decide() {
        log = Jvm.host()
                .with("-XX:UseAVX=2", "-Dweft.features=+balance-fp-ops", "-Dweft.log=true")
                .onRequest()
                .run(Program.class)
                .lines()
                .toList();
    }

    @Test
    void scalarCodeIsNotChargedForWorkThatItSkips() {
        assertThat(on("rareRoots")).contains("declined", "slower than scalar code");
        assertThat(on("rareStore")).contains("declined", "slower than scalar code");
        assertThat(on("frequentRoots")).contains("optimized");
        assertThat(on("rareClamp")).contains("optimized");
    }

    @Test
    void aStepWaitsOnlyForRecentStores() {
        assertThat(on("schedule")).contains("declined", "waiting for its own stores to w");
        assertThat(on("averageOfConstantLag")).contains("declined", "waiting for its own stores to row");
        assertThat(on("farRecurrence")).contains("optimized");
    }

    @Test
    void aShortKernelWaitsForTheScalarStoreBeforeIt() {
        assertThat(on("mixBlock")).contains("optimized");
        assertThat(on("patchAndMixBlock")).contains("declined", "would gain too little");
    }

    @ParameterizedTest
    @ValueSource(strings = {"averageOfParameter", "averageOfField", "averageOfTwoCursors"})
    void aLagOfAFewBytesWouldFailTheOverlapCheck(String filter) {
        assertThat(on(filter)).contains("declined", "row[i] needs row[i - ");
    }

    @Test
    void aSumWithAShortLagIsEstimatedAsTheScanThatWillRun() {
        assertThat(on("subOfParameter")).containsPattern("optimized .*scans.*estimated \\d\\.\\dx");
    }

    @Test
    void aLagThatIsLongOrLooksAheadIsNoObstacle() {
        assertThat(on("addRowAbove")).contains("optimized");
        assertThat(on("subtractAhead")).contains("optimized");
    }

    @Test
    void aLoopThatOnlyCountsByAVariableDoesNotHoldItsMethodBack() {
        assertThat(on("downmix").lines().filter(line -> line.contains("optimized")))
                .hasSize(3);
    }

    @Test
    void aSearchPaysForTheStepThatItWastes() {
        // Without that charge, the estimate for 100 elements is over 8.
        assertThat(on("search"))
                .containsPattern("optimized .*estimated [1-6]\\.\\dx")
                .doesNotContain("fixed-trips");
    }

    @Test
    void chainsAloneMustShowAGain() {
        assertThat(on("moments")).contains("optimized", "balance-fp-ops");
        assertThat(on("momentsOfTables")).doesNotContain("optimized").contains("declined");
    }

    private static String on(String method) {
        return log.stream().filter(line -> line.contains("#" + method + " ")).collect(Collectors.joining("\n"));
    }

    static final class Program {
        private static final int LENGTH = 2048;

        private Program() {}

        public static void main(String[] args) {
            double[] silent = new double[LENGTH];
            double[] loud = new double[LENGTH];
            double[] levels = new double[LENGTH];
            Arrays.fill(silent, 100, 120, 0.5);
            Arrays.fill(loud, 20, LENGTH, 0.5);
            offer("rareRoots", () -> Subjects.rareRoots(silent, levels));
            offer("rareStore", () -> Subjects.rareStore(silent, levels));
            offer("frequentRoots", () -> Subjects.frequentRoots(loud, levels));

            int[] quiet = new int[LENGTH];
            int[] words = new int[LENGTH];
            Arrays.fill(quiet, 100, 120, 500);
            offer("rareClamp", () -> Subjects.rareClamp(quiet, words));
            offer("schedule", () -> Subjects.schedule(words));
            Arrays.setAll(words, i -> i * 0x9E3779B9);
            offer("farRecurrence", () -> Subjects.farRecurrence(words));

            byte[] row = new byte[LENGTH];
            byte[] above = new byte[LENGTH];
            offer("averageOfConstantLag", () -> Subjects.averageOfConstantLag(row, above));
            offer("subOfParameter", () -> Subjects.subOfParameter(row, 3));
            offer("averageOfParameter", () -> Subjects.averageOfParameter(row, above, 3));
            offer("averageOfField", () -> new Subjects().averageOfField(row, above));
            offer("averageOfTwoCursors", () -> Subjects.averageOfTwoCursors(row, above, 1, 3));
            offer("addRowAbove", () -> Subjects.addRowAbove(row, LENGTH / 2, LENGTH / 2));
            offer("subtractAhead", () -> Subjects.subtractAhead(row, 3));

            byte[] block = new byte[16];
            offer("mixBlock", () -> Subjects.mixBlock(row, above, block));
            offer("patchAndMixBlock", () -> Subjects.patchAndMixBlock(row, above, block));

            float[] stereo = new float[1024];
            float[] mono = new float[512];
            offer("downmix", () -> Subjects.downmix(stereo, mono, 2));

            offer("moments", () -> Subjects.moments(loud, 0.5));
            offer("momentsOfTables", () -> Subjects.momentsOfTables(loud, silent, quiet));

            above[100] = ',';
            offer("search", () -> Subjects.search(above));
        }

        private static void offer(String method, Runnable call) {
            List<String> unused = Jit.offer(Subjects.class, method, call);
        }
    }
}
