package dev.weft.plugin.agent.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.plugin.agent.bridge.Stopwatch;
import java.util.function.LongUnaryOperator;
import org.junit.jupiter.api.Test;

/** Runs trials on a simulated clock, against a method that keeps its stopwatch as compiled code does. */
class TrialsTest {
    private static final long SECOND = 1_000_000_000;
    private static final long ROUND = SECOND / 20;
    private static final long NANOS_TO_TIME_A_CALL = 80;

    private final Stopwatch stopwatch = Stopwatch.ofCalls(1.5);
    private final Trials trials = new Trials(stopwatch, 0);
    private long now;
    private long calls;
    private int methods = 1;
    private long timedCalls;
    private long scalarTime;

    /** The functions give a call's nanoseconds from its number. */
    private void run(double seconds, LongUnaryOperator withKernels, LongUnaryOperator scalar) {
        long[] words = stopwatch.words();
        for (long end = now + (long) (seconds * SECOND); now < end && !trials.hasLost(); ) {
            trials.step(now, methods);
            for (long next = now + ROUND; now < next; calls++) {
                boolean isTimed = words[Stopwatch.CALLS_LEFT] != 0;
                int lap = isTimed ? (int) (--words[Stopwatch.CALLS_LEFT] >> words[Stopwatch.LAP_SHIFT]) : 0;
                boolean isScalar = (lap & Stopwatch.SCALAR) != 0;
                long time = (isScalar ? scalar : withKernels).applyAsLong(calls);
                words[lap] += isTimed ? (time << Stopwatch.CALL_BITS) + 1 : 0;
                timedCalls += isTimed ? 1 : 0;
                scalarTime += isScalar ? time : 0;
                now += time;
            }
        }
    }

    @Test
    void aTimedLoopThatStopsIsSilentOnlyOnceTheOtherLoopsHaveStoppedToo() {

        Stopwatch ofLoop = Stopwatch.ofLoop(1);
        Trials waiting = new Trials(ofLoop, 0);
        waiting.step(0, 1);
        ofLoop.words()[Stopwatch.OTHER_LOOP_RAN] = 1;
        assertThat(waiting.isSilent(10 * SECOND)).isFalse();
        assertThat(waiting.isSilent(20 * SECOND)).isTrue();
    }

    @Test
    void aGainIsMeasuredAndCostsLittleToWatch() {
        run(20, _ -> 1000, _ -> 15_000);
        assertThat(trials.hasWon()).isTrue();
        assertThat(trials.speedUp()).hasValue(10);
        assertThat(scalarTime).isLessThan(now / 100);
    }

    @Test
    void codeThatOnlyBeatsItsOwnScalarLoopLoses() {
        run(1, _ -> 1000, _ -> 1400);
        assertThat(trials.hasLost()).isTrue();
    }

    @Test
    void callsShorterThanAReadingOfTheClockAreNotTimedForLong() {
        run(2, _ -> 40, _ -> 45);
        assertThat(trials.hasLost()).isTrue();
        assertThat(timedCalls * NANOS_TO_TIME_A_CALL).isLessThan(SECOND / 30);
    }

    @Test
    void readingTheClockCountsAsACostOfWatching() {
        methods = 10;
        run(8, _ -> 60, _ -> 120);
        assertThat(trials.hasWon()).isTrue();
        assertThat(methods * (scalarTime + timedCalls * NANOS_TO_TIME_A_CALL)).isLessThan(now / 150);
    }

    @Test
    void aChangeOfDataIsNoticedWithinTwoSeconds() {
        run(10, _ -> 1000, _ -> 15_000);
        run(2, _ -> 40, _ -> 20);
        assertThat(trials.hasLost()).isTrue();
    }

    @Test
    void aPauseInOneTrialDoesNotPutOffTheNext() {
        int[] scalarCalls = {0};
        run(0.5, _ -> 1000, _ -> ++scalarCalls[0] == 20 ? SECOND / 50 : 15_000);
        assertThat(trials.hasWon()).isTrue();
        run(2, _ -> 40, _ -> 20);
        assertThat(trials.hasLost()).isTrue();
    }

    @Test
    void aLargeGainOnShortCallsDoesNotPutOffTheNextTrial() {
        run(0.5, _ -> 60, _ -> 5000);
        assertThat(trials.hasWon()).isTrue();
        assertThat(scalarTime).isLessThan(SECOND / 200);
        run(2, _ -> 40, _ -> 20);
        assertThat(trials.hasLost()).isTrue();
    }

    @Test
    void aFewLongCallsThatGainOutweighManyShortOnesThatDoNot() {
        run(30, call -> call % 5000 == 0 ? 500_000 : 200, call -> call % 5000 == 0 ? 10_000_000 : 200);
        assertThat(trials.hasLost()).isFalse();
    }

    @Test
    void longCallsAreRarelyKeptFromTheirKernels() {
        run(600, _ -> SECOND / 10, _ -> SECOND);
        assertThat(trials.hasWon()).isTrue();
        assertThat(scalarTime).isLessThan(now / 100);
    }

    @Test
    void sizesThatGoRoundInFoursFallOnBothSides() {
        LongUnaryOperator pyramid = call -> 150_000L << (2 * (call % 4));
        for (int phase = 0; phase < 8; phase++, calls++) {
            run(200, pyramid, call -> 4 * pyramid.applyAsLong(call));
        }
        assertThat(trials.hasLost()).isFalse();
    }

    @Test
    void callsOfVeryMixedSizesStillGetAVerdict() {
        run(60, call -> call % 10 == 0 ? 5_000_000 : 100, call -> call % 10 == 0 ? 2_500_000 : 100);
        assertThat(trials.hasLost()).isTrue();
    }

    @Test
    void aScalarCallThatGoesOnGetsItsKernelsBack() {
        run(5, _ -> 1000, _ -> 15_000);
        long[] words = stopwatch.words();
        while (words[Stopwatch.CALLS_LEFT] == 0) {
            trials.step(now += ROUND, 1);
        }
        words[Stopwatch.CALLS_LEFT]--;
        assertThat(words[Stopwatch.MAY_SKIP]).isNotZero();
        for (int i = 0; i < 4; i++) {
            trials.step(now += ROUND, 1);
        }
        assertThat(words[Stopwatch.MAY_SKIP]).isZero();
    }

    @Test
    void aTrialIsCutShortWhenCallsBecomeFarLonger() {
        run(5, _ -> 100, _ -> 1000);
        scalarTime = 0;
        run(10, _ -> 1_000_000, _ -> 10_000_000);
        assertThat(trials.hasWon()).isTrue();
        assertThat(scalarTime).isLessThan(SECOND / 4);
    }
}
