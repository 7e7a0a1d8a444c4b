package dev.weft.tests.vm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.plugin.boot.Weft;
import dev.weft.tests.harness.Jit;
import dev.weft.tests.harness.Jvm;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Code that was compiled for what a method used to do must go when it starts to do something that C2 does better. */
class ChangingBehaviourTest {
    @Test
    void codeGoesAtEachColdCallOrLoopAndWhenItThrowsOften() {
        Jvm jvm = Jvm.host().withC2().onRequest().with("-XX:+OmitStackTraceInFastThrow");
        assertThat(jvm.run(Program.class)).contains("it throws exceptions very often");
    }

    static final class Program {
        private static final byte[] IN = new byte[3 * 1024];
        private static final byte[] OUT = new byte[1024];
        private static List<Integer> weights = List.of();

        private Program() {}

        static int modes(byte[] in, byte[] out, int mode) {
            int sum = 0;
            for (int frame = 0; frame < 2; frame++) {
                if (mode == 1) {
                    sum += weights.size();
                }
                switch (mode) {
                    case 2 -> {
                        for (int i = 0; i < in.length; i += 1 + in[i]) {
                            sum++;
                        }
                    }
                    case 3 -> sum += weights.get(frame);
                    default -> {}
                }
                for (int i = 0; i < out.length; i++) {
                    out[i] = in[3 * i] == 1 ? in[3 * i + 1] : in[3 * i + 2];
                }
            }
            return sum;
        }

        static boolean toGray(byte[] in, byte[] out) {
            try {
                for (int i = 0; i < out.length; i++) {
                    out[i] = in[3 * i];
                }
                return true;
            } catch (ArrayIndexOutOfBoundsException e) {
                return false;
            }
        }

        public static void main(String[] args) throws Exception {
            coldCode();
            exceptions();
        }

        private static void coldCode() {
            weights = List.of(1, 2, 3);
            // Resolves the names that the cold code uses.
            assertThat(weights.get(0) + weights.size()).isEqualTo(4);
            Runnable usual = () -> modes(IN, OUT, 0);
            Jit.optimize(Program.class, "modes", usual);
            IN[IN.length - 3] = 1;
            Jit.runVectorized(usual);
            IN[IN.length - 3] = 0;
            assertThat(Jit.isInstalled(Program.class, "modes"))
                    .as("after a cold select")
                    .isTrue();

            int[] sums = {0, 6, 2 * IN.length, 3};
            for (int mode = 1; mode < sums.length; mode++) {
                assertThat(modes(IN, OUT, mode)).isEqualTo(sums[mode]);
                assertThat(Jit.isInstalled(Program.class, "modes"))
                        .as("after cold mode %d", mode)
                        .isFalse();
                Jit.optimize(Program.class, "modes", usual);
                assertThat(modes(IN, OUT, mode)).isEqualTo(sums[mode]);
                assertThat(Jit.isInstalled(Program.class, "modes"))
                        .as("after known mode %d", mode)
                        .isTrue();
            }
        }

        private static void exceptions() throws Exception {
            byte[] truncated = new byte[IN.length - 3];
            Runnable usual = () -> toGray(IN, OUT);
            Jit.optimize(Program.class, "toGray", usual);
            assertThat(toGray(truncated, OUT)).isFalse();
            Jit.optimize(Program.class, "toGray", usual);
            for (int call = 0; call < 1_500; call++) {
                Jit.runVectorized(() -> toGray(truncated, OUT));
                Thread.sleep(0, 200_000);
            }
            System.gc();
            assertThat(Jit.isInstalled(Program.class, "toGray"))
                    .as("after occasional exceptions and a full collection")
                    .isTrue();

            for (int call = 0; call < 1_000_000 && Jit.isInstalled(Program.class, "toGray"); call++) {
                assertThat(toGray(truncated, OUT)).isFalse();
            }
            System.out.println(Weft.optimize(Program.class.getDeclaredMethod("toGray", byte[].class, byte[].class)));
        }
    }
}
