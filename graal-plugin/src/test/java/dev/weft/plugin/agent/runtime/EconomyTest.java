package dev.weft.plugin.agent.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.plugin.agent.time.Cores.Load;
import dev.weft.plugin.agent.time.Usage;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

class EconomyTest {
    private final Economy economy = new Economy();

    private static Usage running(double share, double seconds) {
        Usage usage = new Usage();
        usage.add(share * seconds, 0, seconds);
        return usage;
    }

    @Test
    void aSpareCoreLoadsGraalEarlyAndABusyOneLate() {
        assertThat(economy.justifies(List.of(running(1, 0.05)), false, Load.SPARE))
                .isFalse();
        assertThat(economy.justifies(List.of(running(1, 0.3)), false, Load.SPARE))
                .isTrue();
        assertThat(economy.justifies(List.of(running(1, 1)), false, Load.SHARED))
                .isFalse();
        assertThat(economy.justifies(List.of(running(1, 3)), false, Load.SHARED))
                .isTrue();
        assertThat(economy.justifies(List.of(running(1, 8)), false, Load.FULL)).isFalse();
        assertThat(economy.justifies(List.of(running(1, 15)), false, Load.FULL)).isTrue();
    }

    @Test
    void timeThatTwoMethodsAreCreditedWithCountsOnceTowardsLoading() {
        Usage mode = new Usage();
        mode.add(0, 8, 8);
        assertThat(economy.justifies(List.of(mode, running(1, 8)), false, Load.FULL))
                .isFalse();
        assertThat(economy.justifies(List.of(mode, running(1, 8)), true, Load.FULL))
                .isTrue();
    }

    @Test
    void aTinyShareNeverLoadsGraalButMayUseIt() {
        assertThat(economy.justifies(List.of(running(0.01, 1e6)), false, Load.SPARE))
                .isFalse();
        assertThat(economy.justifies(List.of(running(0.01, 1e6)), true, Load.FULL))
                .isTrue();
    }

    @Test
    void manyMethodsPayForLoadingTogetherButEachForItsOwnCompilation() {
        assertThat(economy.justifies(Collections.nCopies(10, running(0.1, 15)), false, Load.FULL))
                .isTrue();
        assertThat(economy.justifies(Collections.nCopies(1000, running(0.001, 15)), false, Load.FULL))
                .isFalse();
    }

    @Test
    void slowCompilationsRaiseThePriceAndEachIsPaidAnew() {
        Usage usage = running(1, 2);
        assertThat(economy.justifies(List.of(usage), true, Load.FULL)).isTrue();
        economy.note(5, true);
        assertThat(economy.justifies(List.of(usage), true, Load.FULL)).isFalse();
        assertThat(economy.justifies(List.of(usage), true, Load.SPARE)).isTrue();
        usage.settle();
        assertThat(economy.justifies(List.of(usage), true, Load.SPARE)).isFalse();
    }

    @Test
    void aHelperWhoseCallerWasTakenMustEarnItsCompilationAgain() {
        Usage relieved = running(0.5, 8);
        Usage stillBusy = running(0.5, 8);
        relieved.forget();
        stillBusy.forget();
        relieved.add(0, 0, 1);
        stillBusy.add(0.5, 0, 1);
        assertThat(economy.justifies(List.of(relieved), true, Load.SPARE)).isFalse();
        assertThat(economy.justifies(List.of(stillBusy), true, Load.SPARE)).isTrue();
        assertThat(stillBusy.share()).isBetween(0.3, 0.5);
    }

    @Test
    void codeThatHasEndedIsNotCurrent() {
        Usage setUp = running(1, 5);
        assertThat(setUp.isCurrent()).isTrue();
        setUp.add(0, 0, 2);
        assertThat(setUp.isCurrent()).isFalse();
    }
}
