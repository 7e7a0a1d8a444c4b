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
