package dev.weft.tests.loops;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.tests.harness.Jvm;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Which multiply-adds round once, under each setting. */
class FusionTest {
    private static final String CONTRACT = "-Dweft.fp.contract=" + Fusible.class.getName();

    private static final List<String> SINGLE_USE =
            List.of("productPlus", "plusProduct", "productMinus", "minusProduct", "negatedProductMinus", "inDoubles");

    private static final List<String> TIMES_ONE_MORE =
            List.of("plusOneTimes", "minusOneTimes", "oneMinusTimes", "negativeOneMinusTimes");

    @Test
    void nothingIsFusedByDefault() {
        assertThat(fusedWith("-Dweft.features=+aggressive-fma")).isEmpty();
    }

    @Test
    void aNamedClassFusesProductsWithOneUse() {
        assertThat(fusedWith(CONTRACT, "-Dweft.features=-aggressive-fma"))
                .hasSameElementsAs(both(SINGLE_USE, TIMES_ONE_MORE));
    }

    @Test
    void theFeatureAlsoFusesSharedProducts() {
        assertThat(fusedWith(CONTRACT, "-Dweft.features=+aggressive-fma"))
                .hasSameElementsAs(both(both(SINGLE_USE, TIMES_ONE_MORE), List.of("sharedProduct")));
    }

    @Test
    void aStarReachesEveryClassButTheJdks() {
        assertThat(fusedWith("-Dweft.fp.contract=*"))
                .contains("inlinedFromElsewhere", "productFromElsewhere")
                .doesNotContain("inlinedFromTheJdk");
    }

    private static List<String> fusedWith(String... options) {
        return Jvm.host().with(options).onRequest().run(Fusions.class).lines().toList();
    }

    private static List<String> both(List<String> first, List<String> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
