package dev.weft.plugin.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class BudgetTest {
    @Test
    void endlessCandidatesGetTheBurstAndThenTheShare() {
        long step = Duration.ofMillis(100).toNanos();
        long idle = Duration.ofDays(1).toNanos();
        long hour = Duration.ofHours(1).toNanos();
        Budget budget = new Budget(0);
        long spent = 0;
        for (long now = idle; now < idle + hour; now += step) {
            if (budget.allowsWork(now)) {
                budget.spend(step);
                spent += step;
            }
        }
        assertThat(Duration.ofNanos(spent)).isCloseTo(Duration.ofSeconds(20 + 72), Duration.ofSeconds(1));
    }
}
