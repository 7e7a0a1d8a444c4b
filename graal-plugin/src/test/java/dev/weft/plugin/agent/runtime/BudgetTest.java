package dev.weft.plugin.agent.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BudgetTest {
    @ParameterizedTest
    @CsvSource({"1, 20", "15, 150"})
    void endlessCandidatesGetTheBurstAndThenTheShare(int loadingSeconds, int burstSeconds) {
        long step = Duration.ofMillis(100).toNanos();
        long idle = Duration.ofDays(1).toNanos();
        long hour = Duration.ofHours(1).toNanos();
        Budget budget = new Budget(0);
        budget.noteLoading(Duration.ofSeconds(loadingSeconds).toNanos());
        long spent = 0;
        for (long now = idle; now < idle + hour; now += step) {
            if (budget.allowsWork(now)) {
                budget.spend(step);
                spent += step;
            }
        }
        assertThat(Duration.ofNanos(spent)).isCloseTo(Duration.ofSeconds(burstSeconds + 72L), Duration.ofSeconds(1));
    }
}
