package dev.weft.plugin.agent.screen;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.plugin.agent.hotspot.Jvmci;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.util.function.IntUnaryOperator;
import jdk.vm.ci.hotspot.HotSpotResolvedJavaMethod;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScreenTest {
    /** Each method takes an array, and the number of elements to work on. */
    public static final class Loops {
        public static Object sink = "";

        public static void throughHelper(int[] a, int n) {
            for (int i = 0; i < n; i++) {
                twice(a, i);
            }
        }

        private static void twice(int[] a, int i) {
            a[i] *= 2;
        }

        public static void inBuffer(int[] a, int n) {
            ByteBuffer buffer = ByteBuffer.allocate(n);
            for (int i = 0; i < n; i++) {
                buffer.put(i, (byte) (buffer.get(i) + 1));
            }
        }

        public static void shortInnerLoopComesLast(int[] a, int n) {
            int i = 0;
            while (i < n - 2) {
                i += 2;
                for (int j = 0; j < 2; j++) {
                    a[i - j]++;
                }
            }
        }

        public static void withSwitchAndColdThrow(int[] a, int n) {
            for (int i = 0; i < n; i++) {
                switch (a[i]) {
                    case 0, 1, 2 -> a[i] = a[i] & 1;
                    default -> throw new IllegalArgumentException("at " + i);
                }
            }
        }

        public static void allocating(int[] a, int n) {
            for (int i = 0; i < n; i++) {
                sink = new long[a[i]];
            }
        }

        public static void searching(int[] a, int n) {
            a[n / 2] ^= 1;
            for (int i = 0; i < n; i++) {
                if (a[i] != 0) {
                    return;
                }
            }
        }

        public static void scanningAString(int[] a, int n) {
            String text = "the quick brown fox jumps over the lazy dog";
            for (int i = 0; i < text.length() && text.charAt(i) != 'z'; i++) {
                a[0]++;
            }
        }

        public static void withARarePath(int[] a, int n) {
            for (int i = 0; i < n; i++) {
                if (a[i]++ % 32 == 0) {
                    sink = "at " + i;
                }
            }
        }

        public static void smallNest(int[] a, int n) {
            for (int y = 0; y < 10; y++) {
                for (int x = 0; x < 5; x++) {
                    a[5 * y + x] += n;
                }
            }
        }

        interface Engine {
            int process(int[] block, int at);
        }

        private static final Engine[] ENGINES = {(b, i) -> b[i]++, (b, i) -> b[i]--, (b, i) -> b[i] *= 3};
        private static final IntUnaryOperator[] STREAMS = {x -> x + 1, x -> x - 1, x -> 3 * x};

        public static void blocksThroughAnInterface(int[] a, int n) {
            Engine engine = ENGINES[Math.floorMod(a[63]++, 3)];
            for (int i = 0; i < n - 4; i += 4) {
                int[] scratch = new int[4];
                System.arraycopy(a, i, scratch, 0, engine.process(scratch, 0) + 4);
            }
        }

        public static void bytesThroughAnInterface(int[] a, int n) {
            IntUnaryOperator stream = STREAMS[Math.floorMod(a[63]++, 3)];
            for (int i = 0; i < n - 1; i++) {
                a[i] = stream.applyAsInt(a[i]);
            }
        }

        private static final int[] DONE = new int[10];
        private static final Runnable[] TASKS = {
            () -> DONE[0]++, () -> DONE[1]++, () -> DONE[2]++, () -> DONE[3]++, () -> DONE[4]++,
            () -> DONE[5]++, () -> DONE[6]++, () -> DONE[7]++, () -> DONE[8]++, () -> DONE[9]++
        };

        public static void dispatchingTasks(int[] a, int n) {
            for (int i = 0; i < n; i++) {
                TASKS[i % TASKS.length].run();
            }
        }

        public static void bitByBit(int[] a, int n) {
            int x = a[0];
            int product = 0;
            for (int i = 0; i < n; i++) {
                product ^= x & (n << i >> 31);
                x = (x >>> 1) ^ (-(x & 1) & 0xe100);
            }
            a[1] = product;
        }

        public static void overObjects(int[] a, int n) {
            for (int i = 0; i < n; i++) {
                a[i] = sink instanceof String ? 1 : 0;
            }
        }

        public static void buildingStrings(int[] a, int n) {
            for (int i = 0; i < n; i++) {
                a[i] = String.valueOf(a[i]).length();
            }
        }

        public static void filling(int[] a, int n) {
            for (int i = 0; i < n; i++) {
                a[i] = n;
            }
        }

        public static void onlyCallingALoop(int[] a, int n) {
            for (int i = 0; i < n; i++) {
                shortInnerLoopComesLast(a, n);
            }
        }

        public static void seldomLong(int[] a, int n) {
            for (int i = 0; i < n / 16; i++) {
                a[i]++;
            }
        }

        public static void block(int[] t, int n) {
            t[0] = mix(t, t[1], t[2]) ^ mix(t, t[2], t[3]) ^ mix(t, t[3], t[4]) ^ mix(t, t[4], t[1]);
            t[1] = mix(t, t[5], t[6]) ^ mix(t, t[6], t[7]) ^ mix(t, t[7], t[8]) ^ mix(t, t[8], n);
        }

        public static void straight(int[] a, int n) {
            butterfly(a, 0, 4);
            butterfly(a, 1, 5);
            butterfly(a, 2, 6);
            butterfly(a, 3, 7);
            butterfly(a, 8, 12);
            butterfly(a, 9, 13);
            butterfly(a, 10, 14);
            butterfly(a, 11, 15);
            butterfly(a, 16, 20);
            butterfly(a, 17, 21);
            butterfly(a, 18, 22);
            butterfly(a, 19, 23);
        }

        public static void neverProfiled(int[] a) {
            a[0] = a[8] | a[9] << 8 | a[10] << 16 | a[11] << 24;
            a[1] = a[12] | a[13] << 8 | a[14] << 16 | a[15] << 24;
            a[2] = a[16] | a[17] << 8 | a[18] << 16 | a[19] << 24;
            a[3] = a[20] | a[21] << 8 | a[22] << 16 | a[23] << 24;
            a[4] = a[24] | a[25] << 8 | a[26] << 16 | a[27] << 24;
        }

        public static void oneOfManyWays(int[] a, int n) {
            switch (a[63]++ & 7) {
                case 0 -> butterfly(a, 10, 14);
                case 1 -> butterfly(a, 11, 15);
                case 2 -> butterfly(a, 12, 16);
                case 3 -> butterfly(a, 13, 17);
                case 4 -> butterfly(a, 18, 22);
                case 5 -> butterfly(a, 19, 23);
                case 6 -> butterfly(a, 20, 24);
                default -> butterfly(a, 21, 25);
            }
        }

        public static void eightByEight(int[] a, int n) {
            for (int y = 0; y < 8; y++) {
                for (int x = 0; x < 8; x++) {
                    a[8 * y + x] += a[x] >> 1;
                }
            }
        }

        private static void butterfly(int[] a, int i, int j) {
            int sum = a[i] + a[j];
            a[j] = a[i] - a[j];
            a[i] = sum;
        }

        private static int mix(int[] t, int x, int y) {
            return t[x & 63] ^ t[y >>> 26];
        }
    }

    @Test
    void codeWithoutAJumpNeedsNoProfile() throws ReflectiveOperationException {
        HotSpotResolvedJavaMethod method = Jvmci.method(Loops.class.getMethod("neverProfiled", int[].class));
        assertThat(method.getProfilingInfo().isMature()).isFalse();
        assertThat(Screen.examine(method)).isInstanceOf(Screen.Candidate.class);
    }

    @ParameterizedTest
    @CsvSource({
        "throughHelper, candidate",
        "inBuffer, candidate",
        "shortInnerLoopComesLast, candidate",
        "withSwitchAndColdThrow, candidate",
        "block, candidate",
        "straight, candidate",
        "eightByEight, candidate",
        "oneOfManyWays, NO_ARRAYS",
        "allocating, CODE: the loop stores objects",
        "scanningAString, candidate",
        "withARarePath, candidate",
        "smallNest, candidate",
        "blocksThroughAnInterface, candidate",
        "bytesThroughAnInterface, candidate",
        "bitByBit, candidate",
        "overObjects, CODE: the loop tests the types",
        "buildingStrings, CODE: the loop calls String.valueOf",
        "searching, candidate",
        "filling, NO_ARRAYS",
        "onlyCallingALoop, NO_ARRAYS",
        "dispatchingTasks, NO_ARRAYS",
        "seldomLong, SHORT: the loop runs only 4 times"
    })
    void judgesAMethodByItsCodeAndProfile(String name, String expected) throws ReflectiveOperationException {
        Method loop = Loops.class.getMethod(name, int[].class, int.class);
        HotSpotResolvedJavaMethod method = Jvmci.method(loop);
        int[] data = new int[64];
        for (int calls = 0; calls < 5000 || !method.getProfilingInfo().isMature(); calls++) {
            assertThat(calls).as("calls without a mature profile").isLessThan(50_000_000);
            loop.invoke(null, data, data.length);
        }
        String verdict = Screen.examine(method) instanceof Screen.Rejected rejected
                ? rejected.cause() + ": " + rejected.reason()
                : "candidate";
        assertThat(verdict).startsWith(expected);
    }
}
