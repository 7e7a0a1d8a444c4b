package dev.weft.plugin.agent.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.plugin.agent.time.Usage;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

class EconomyTest {
    private final Economy economy = new Economy();

    private static Usage running(double share, double seconds) {
        Usage usage = new Usage();
        usage.add(share * seconds, seconds);
        return usage;
    }

    @Test
    void aSpareCoreLoadsGraalEarlyAndABusyOneLate() {
        assertThat(economy.justifies(List.of(running(1, 0.05)), false, true)).isFalse();
        assertThat(economy.justifies(List.of(running(1, 0.3)), false, true)).isTrue();
        assertThat(economy.justifies(List.of(running(1, 10)), false, false)).isFalse();
        assertThat(economy.justifies(List.of(running(1, 15)), false, false)).isTrue();
    }

    @Test
    void aTinyShareNeverLoadsGraalButMayUseIt() {
        assertThat(economy.justifies(List.of(running(0.01, 1e6)), false, true)).isFalse();
        assertThat(economy.justifies(List.of(running(0.01, 1e6)), true, false)).isTrue();
    }

    @Test
    void manyMethodsPayForLoadingTogetherButEachForItsOwnCompilation() {
        assertThat(economy.justifies(Collections.nCopies(10, running(0.1, 15)), false, false))
                .isTrue();
        assertThat(economy.justifies(Collections.nCopies(1000, running(0.001, 15)), false, false))
                .isFalse();
    }

    @Test
    void slowCompilationsRaiseThePriceAndEachIsPaidAnew() {
        Usage usage = running(1, 2);
        assertThat(economy.justifies(List.of(usage), true, false)).isTrue();
        economy.note(5, true);
        assertThat(economy.justifies(List.of(usage), true, false)).isFalse();
        assertThat(economy.justifies(List.of(usage), true, true)).isTrue();
        usage.settle();
        assertThat(economy.justifies(List.of(usage), true, true)).isFalse();
    }

    @Test
    void codeThatHasEndedIsNotCurrent() {
        Usage setUp = running(1, 5);
        assertThat(setUp.isCurrent()).isTrue();
        setUp.add(0, 2);
        assertThat(setUp.isCurrent()).isFalse();
    }
}
