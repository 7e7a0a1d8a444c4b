package dev.weft.tests.vm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;

import dev.weft.tests.harness.Jit;
import dev.weft.tests.harness.Jvm;
import java.util.Objects;
import java.util.function.IntConsumer;
import jdk.internal.misc.Unsafe;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;

/** Code beside a kernel that Graal, left to itself, gets wrong. Each odd input comes only after the compilation. */
class ScalarCodeTest {
    @Test
    void givesJavasResults() {
        assertThat(Jvm.host()
                        .onRequest()
                        .with("--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED")
                        .run(Program.class))
                .isEmpty();
    }

    static final class Program {
        private static final byte[] IN = new byte[3 * 4096];
        private static final byte[] OUT = new byte[4096];
        private static final Unsafe UNSAFE = Unsafe.getUnsafe();
        private static final long INTS = UNSAFE.arrayBaseOffset(int[].class);

        private Program() {}

        static int wrappedIndex(byte[] in, byte[] out, byte[] plane, int top) {
            for (int i = 0; i < out.length; i++) {
                out[i] = in[3 * i];
            }
            for (int i = top; i >= 0; i--) {
                if (plane[4 * i] != 0) {
                    return i;
                }
            }
            return -1;
        }

        static long unsignedCounter(byte[] in, byte[] out, int from, int size) {
            for (int i = 0; i < out.length; i++) {
                out[i] = in[3 * i];
            }
            long sum = 0;
            for (int i = from; i < 30; i++) {
                sum = 31 * sum + Objects.checkIndex(Integer.toUnsignedLong(i), Integer.toUnsignedLong(size));
            }
            return sum;
        }

        static int oddStep(byte[] in, byte[] out, int x, int seed) {
            for (int i = 0; i < out.length; i++) {
                out[i] = in[3 * i];
            }
            return x + (seed | 1) < x ? (x < -9 ? 2 : 1) : 0;
        }

        static int signOfWidened(byte[] in, byte[] out, int x) {
            for (int i = 0; i < out.length; i++) {
                out[i] = in[3 * i];
            }
            long wide = x;
            if ((wide & 1L << 40) == 1L << 40) {
                return x < -9 ? 2 : 1;
            }
            return wide > 9 ? 3 : 0;
        }

        static int partOfTemporary(byte[] in, byte[] out, int x) {
            for (int i = 0; i < out.length; i++) {
                out[i] = in[3 * i];
            }
            return UNSAFE.getByte(new int[] {x}, INTS);
        }

        static double reciprocal(byte[] in, byte[] out, double x) {
            for (int i = 0; i < out.length; i++) {
                out[i] = in[3 * i];
            }
            return Math.pow(x, -1);
        }

        static double root(byte[] in, byte[] out, boolean isZero) {
            for (int i = 0; i < out.length; i++) {
                out[i] = in[3 * i];
            }
            return Math.pow(isZero ? -0.0 : 4.0, 0.5);
        }

        public static void main(String[] args) {
            SoftAssertions softly = new SoftAssertions();
            byte[] plane = new byte[127];
            plane[4] = 1;
            take("wrappedIndex", _ -> wrappedIndex(IN, OUT, plane, 31));
            plane[4] = 0;
            assertThatIndexOutOfBoundsException().isThrownBy(() -> wrappedIndex(IN, OUT, plane, (1 << 30) + 9));

            take("unsignedCounter", _ -> unsignedCounter(IN, OUT, 0, -4));
            assertThatIndexOutOfBoundsException().isThrownBy(() -> unsignedCounter(IN, OUT, -9, -4));

            take("oddStep", k -> oddStep(IN, OUT, k, k % 7));
            softly.assertThat(oddStep(IN, OUT, -100, -1)).as("odd step").isEqualTo(2);

            take("signOfWidened", k -> signOfWidened(IN, OUT, k));
            softly.assertThat(signOfWidened(IN, OUT, -100)).as("far below").isEqualTo(2);
            softly.assertThat(signOfWidened(IN, OUT, -1)).as("just below").isEqualTo(1);

            take("partOfTemporary", k -> partOfTemporary(IN, OUT, k));
            softly.assertThat(partOfTemporary(IN, OUT, 0x1234)).as("low byte").isEqualTo(0x34);

            take("root", k -> root(IN, OUT, k < 0));
            softly.assertThat(Double.doubleToRawLongBits(root(IN, OUT, true)))
                    .as("root of -0.0")
                    .isZero();

            double[] interpreted = new double[20_000];
            for (int x = 0; x < interpreted.length; x++) {
                interpreted[x] = Math.pow(x, -1);
            }
            take("reciprocal", k -> reciprocal(IN, OUT, k));
            int differing = 0;
            for (int x = 0; x < interpreted.length; x++) {
                differing += reciprocal(IN, OUT, x) == interpreted[x] ? 0 : 1;
            }
            softly.assertThat(differing).as("reciprocals that differ").isZero();
            softly.assertAll();
        }

        private static void take(String name, IntConsumer call) {
            Runnable calls = () -> {
                for (int k = -30; k < 30; k += 3) {
                    call.accept(k);
                }
            };
            Jit.optimize(Program.class, name, calls);
            Jit.runVectorized(calls);
            assertThat(Jit.isInstalled(Program.class, name)).as(name).isTrue();
        }
    }
}
