package dev.weft.plugin.agent.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.plugin.agent.bridge.Bursts;
import dev.weft.plugin.agent.bridge.Stopwatch;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Trials of straight-line code on a simulated clock, in a program that does other work and often pauses. */
class BurstTrialsTest {
    private static final long SECOND = 1_000_000_000;
    private static final long ROUND = SECOND / 20;
    private static final int CALLS_BETWEEN_PAUSES = 1000;
    private static final long PAUSE = 1_000_000;

    /** The original body takes 3 ns longer than C2's code. */
    private final Stopwatch stopwatch = Stopwatch.of(new Bursts(12));

    private final Trials trials = new Trials(stopwatch, System.nanoTime());

    private void run(int seconds, long withKernel, long scalar, int otherWork) {
        Random random = new Random(1);
        long[] words = stopwatch.words();
        long now = System.nanoTime();
        for (long end = now + seconds * SECOND; now < end && !trials.hasLost(); ) {
            trials.step(now, 1);
            for (long next = now + ROUND; now < next; ) {
                if (words[Stopwatch.CALLS_LEFT] == 0) {
                    now = next;
                    break;
                }
                long call = --words[Stopwatch.CALLS_LEFT];
                int lap = (int) (call >> words[Stopwatch.LAP_SHIFT]);
                if (call % (1 << Bursts.SHIFT) == 0) {
                    long elapsed = Math.min(now - words[Stopwatch.BURST_START], words[Stopwatch.LONGEST_BURST]);
                    words[lap] += (elapsed << Stopwatch.CALL_BITS) + 1;
                    words[Stopwatch.BURST_START] = now;
                }
                now += ((lap & Stopwatch.SCALAR) == 0 ? withKernel : scalar) + random.nextInt(2 * otherWork + 1);
                now += random.nextInt(CALLS_BETWEEN_PAUSES) == 0 ? PAUSE : 0;
            }
        }
    }

    @Test
    void aGainShowsThroughThePauses() {
        run(30, 10, 23, 0);
        assertThat(trials.hasWon()).isTrue();
        assertThat(trials.speedUp().orElseThrow()).isBetween(1.5, 2.1);
    }

    @Test
    void aKernelThatOnlyBeatsItsOwnBodyLoses() {
        run(30, 22, 23, 5);
        assertThat(trials.hasLost()).isTrue();
    }

    @Test
    void aGainThatOtherWorkHidesIsNoLoss() {
        run(300, 10, 23, 500);
        assertThat(trials.hasLost()).isFalse();
    }
}
