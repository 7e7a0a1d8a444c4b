package dev.weft.tests.vm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.tests.harness.Jit;
import dev.weft.tests.harness.Jvm;
import java.util.concurrent.CountDownLatch;
import java.util.function.IntConsumer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A stack trace of another thread can be taken only where that thread polls. */
class SafepointsTest {
    @ParameterizedTest
    @ValueSource(strings = {"-XX:+UseSerialGC", "-XX:+UseZGC"})
    void aThreadCanBeStoppedInsideEveryScalarLoop(String collector) {
        assertThat(Jvm.host().onRequest().with(collector).run(Program.class)).isEmpty();
    }

    static final class Program {
        private static final byte[] IN = new byte[3 * 4096];
        private static final byte[] OUT = new byte[4096];

        private Program() {}

        static long counted(byte[] in, byte[] out, int rounds, int[] progress) {
            for (int i = 0; i < out.length; i++) {
                out[i] = in[3 * i];
            }
            long hash = 1;
            for (int i = 0; i < rounds; i++) {
                hash = (hash ^ hash >>> 29) * hash + i;
                progress[hash == 0 ? 0 : 1] = i;
            }
            return hash;
        }

        static long nested(byte[] in, byte[] out, int rounds, int[] progress) {
            for (int i = 0; i < out.length; i++) {
                out[i] = in[3 * i];
            }
            long hash = 1;
            for (int outer = 0; outer < 2; outer++) {
                for (long i = rounds; i > 0; i--) {
                    hash = (hash ^ hash >>> 29) * hash + i;
                    progress[hash == 0 ? 0 : 1] = (int) (rounds - i);
                }
            }
            return hash;
        }

        public static void main(String[] args) throws InterruptedException {
            int[] first = new int[2];
            stopInside("counted", first, rounds -> counted(IN, OUT, rounds, first));
            int[] second = new int[2];
            stopInside("nested", second, rounds -> nested(IN, OUT, rounds, second));
        }

        private static void stopInside(String name, int[] progress, IntConsumer call) throws InterruptedException {
            Jit.optimize(Program.class, name, () -> call.accept(20));
            Jit.runVectorized(() -> call.accept(20));
            CountDownLatch started = new CountDownLatch(1);
            Thread looping = Thread.ofPlatform().daemon().start(() -> {
                started.countDown();
                call.accept(Integer.MAX_VALUE);
            });
            started.await();
            while (progress[1] < 1_000) {
                Thread.sleep(1);
            }
            assertThat(looping.getStackTrace()).extracting("methodName").startsWith(name);
            assertThat(progress[1]).as("iterations before the stop").isLessThan(Integer.MAX_VALUE - 1);
            assertThat(Jit.isInstalled(Program.class, name)).isTrue();
        }
    }
}
