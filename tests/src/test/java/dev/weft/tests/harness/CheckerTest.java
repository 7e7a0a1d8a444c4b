package dev.weft.tests.harness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.plugin.boot.Weft;
import dev.weft.tests.harness.Case.Length;
import dev.weft.tests.harness.Verdict.Status;
import org.junit.jupiter.api.Test;

/** With the least effort, and after any number of deoptimizations, a trial still meets Weft's code. */
class CheckerTest {
    private static final int LENGTH = 4096;

    @Test
    void everyTrialMeetsWeftsCode() {
        try (Worker worker = new Worker(Jvm.host().with("-Dweft.force=true"), Effort.BRIEF)) {
            Verdict counted = worker.check(CheckerTest.class, "countsItsKernel");
            assertThat(counted.status()).as("%s", counted).isEqualTo(Status.VECTORIZED);

            Verdict differing = worker.check(CheckerTest.class, "throwsOnNull");
            assertThat(differing.status()).as("%s", differing).isEqualTo(Status.WRONG);
            assertThat(differing.detail()).startsWith("NULL trial");
        }
    }

    /** Whatever the trial does to {@code spoilt}, the kernel runs first, unless the call starts in the interpreter. */
    @Case(compile = "#kernelThenLast", sameAs = "expectsAKernel")
    static boolean countsItsKernel(@Length(plus = 1) byte[] spoilt, @Case.Count int n) {
        long before = Weft.vectorIterations();
        try {
            kernelThenLast(new byte[2 * LENGTH], new byte[LENGTH], spoilt, n);
        } catch (NullPointerException | IndexOutOfBoundsException expected) {
            // This has cost the installed code.
        }
        return Weft.vectorIterations() > before;
    }

    static boolean expectsAKernel(byte[] spoilt, int n) {
        return true;
    }

    static void kernelThenLast(byte[] pairs, byte[] sums, byte[] spoilt, int n) {
        for (int i = 0; i < sums.length; i++) sums[i] = (byte) (pairs[2 * i] + pairs[2 * i + 1]);
        // A check on a value that the loop makes cannot move ahead of it.
        sums[0] = (sums[1] == 0 ? spoilt : pairs)[n];
    }

    @Case(sameAs = "acceptsNull")
    static void throwsOnNull(@Length(per = 2) byte[] pairs, byte[] sums) {
        for (int i = 0; i < sums.length; i++) sums[i] = (byte) (pairs[2 * i] ^ pairs[2 * i + 1]);
    }

    static void acceptsNull(byte[] pairs, byte[] sums) {
        if (pairs != null && sums != null) {
            throwsOnNull(pairs, sums);
        }
    }
}
