package dev.weft.lowering.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.lowering.Switches;
import dev.weft.lowering.testing.Compiled;
import dev.weft.lowering.testing.LoopBuilder;
import dev.weft.lowering.testing.RandomLoops;
import dev.weft.lowering.testing.SampleTarget;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Random loops through every pass, against the interpreter. {@code -Dloops=N} runs more of them. */
class PipelinePropertiesTest {
    private static final int LOOPS = Integer.getInteger("loops", 120);

    @Test
    void arithmeticKeepsItsResults() {
        check(RandomLoops::arithmetic, 3);
    }

    @Test
    void accessesKeepTheirOrderAndBounds() {
        check(RandomLoops::accesses, 10);
    }

    @Test
    void carriedValuesResumeWhereTheLoopWould() {
        check(RandomLoops::carries, 4);
    }

    @Test
    void anyOptionalPassesMayBeDisabled() {
        int ran = 0;
        for (int seed = 0; seed < LOOPS; seed++) {
            Random random = new Random(seed * 0x9E37_79B9_7F4A_7C15L);
            Set<String> disabled = Pipeline.optionalNames().stream()
                    .filter(_ -> random.nextBoolean())
                    .collect(Collectors.toSet());
            LoopBuilder loop = seed % 2 == 0 ? RandomLoops.accesses(random) : RandomLoops.carries(random);
            ran += Math.min(
                    1,
                    Compiled.of(loop, SampleTarget.RICH, new Switches(Set.of(), disabled, _ -> {}))
                            .check(random, 3));
        }
        assertThat(ran).as("loops whose bodies ran").isGreaterThan(LOOPS / 6);
    }

    private static void check(Function<Random, LoopBuilder> generator, int heaps) {
        int ran = 0;
        for (int seed = 0; seed < LOOPS; seed++) {
            Random random = new Random(seed * 0x9E37_79B9_7F4A_7C15L);
            try {
                Compiled compiled =
                        Compiled.of(generator.apply(random), seed % 3 == 0 ? SampleTarget.POOR : SampleTarget.RICH);
                ran += compiled.check(random, heaps) > 0 ? 1 : 0;
            } catch (AssertionError | RuntimeException e) {
                throw new AssertionError("seed " + seed, e);
            }
        }
        assertThat(ran).as("loops whose bodies ran").isGreaterThan(LOOPS / 3);
    }
}
