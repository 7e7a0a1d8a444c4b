package dev.weft.tests.vm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.tests.harness.Jit;
import dev.weft.tests.harness.Jvm;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

/** Code whose kernel cannot run is slower than C2's, so it must not stay. */
class FailingChecksTest {
    @Test
    void codeGoesOnlyWhenMostLongRunsMissItsKernel() {
        assertThat(Jvm.host().onRequest().run(Program.class).lines()).containsExactly("true", "false");
    }

    @Test
    void codeGoesWhenItsKernelKeepsStoppingEarlyButNotForASearchOrOneDetour() {
        assertThat(Jvm.host().onRequest().run(EarlyStops.class).lines()).containsExactly("true", "true", "false");
    }

    static final class EarlyStops {
        private static final int CALLS = 3_000;

        private EarlyStops() {}

        static int copyUntil(byte[] in, byte[] out, byte end) {
            for (int i = 0; i < out.length; i++) {
                if (in[2 * i] == end) {
                    return i;
                }
                out[i] = in[2 * i];
            }
            return -1;
        }

        static void escape(int[] in, int[] out) {
            for (int i = 0; i < out.length; i++) {
                out[i] = in[2 * i] == 1 ? out[in[2 * i + 1]] : in[2 * i];
            }
        }

        public static void main(String[] args) {
            byte[] bytes = new byte[100_000];
            byte[] copy = new byte[50_000];
            bytes[4000] = 2;
            bytes[600] = 1;
            bytes[20] = 3;
            assertThat(Jit.offer(EarlyStops.class, "copyUntil", () -> copyUntil(bytes, copy, (byte) 3)))
                    .as("passes for a search of 10 elements")
                    .isEmpty();
            Jit.discard(EarlyStops.class, "copyUntil");
            Jit.optimize(EarlyStops.class, "copyUntil", () -> copyUntil(bytes, copy, (byte) 2));
            for (int call = 0; call < CALLS; call++) {
                Jit.runVectorized(() -> copyUntil(bytes, copy, (byte) 1));
            }
            System.out.println(Jit.isInstalled(EarlyStops.class, "copyUntil"));

            int[] in = new int[100_000];
            int[] out = new int[50_000];
            Jit.optimize(EarlyStops.class, "escape", () -> escape(in, out));
            in[600] = 1;
            for (int call = 0; call < CALLS; call++) {
                Jit.runVectorized(() -> escape(in, out));
            }
            System.out.println(Jit.isInstalled(EarlyStops.class, "escape"));

            for (int i = 0; i < out.length; i += 3) {
                in[2 * i] = 1;
            }
            for (int call = 0; call < CALLS && Jit.isInstalled(EarlyStops.class, "escape"); call++) {
                escape(in, out);
            }
            System.out.println(Jit.isInstalled(EarlyStops.class, "escape"));
        }
    }

    static final class Program {
        private static final int PAIRS = 20_000;
        private static final int CALLS = 3_000;

        private Program() {}

        static void spread(byte[] in, byte[] out, int pairs) {
            for (int i = 0; i < pairs; i++) {
                out[2 * i + 2] = (byte) (in[2 * i] + 1);
                out[2 * i + 3] = in[2 * i + 1];
            }
        }

        public static void main(String[] args) {
            byte[] a = new byte[2 * PAIRS + 2];
            byte[] b = a.clone();
            Jit.optimize(Program.class, "spread", () -> spread(a, b, 500));
            for (int call = 0; call < CALLS; call++) {
                Jit.runVectorized(() -> spread(a, b, PAIRS));
                spread(a, a, PAIRS);
            }
            System.out.println(Jit.isInstalled(Program.class, "spread"));

            for (int call = 0; call < CALLS && Jit.isInstalled(Program.class, "spread"); call++) {
                Arrays.fill(a, (byte) 0);
                spread(a, a, PAIRS);
                assertThat(a[2 * PAIRS]).isEqualTo((byte) PAIRS);
            }
            System.out.println(Jit.isInstalled(Program.class, "spread"));
        }
    }
}
