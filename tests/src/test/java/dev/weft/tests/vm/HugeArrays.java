package dev.weft.tests.vm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.tests.harness.Jit;
import java.util.Arrays;

/** Loops whose indexes come close to the largest {@code int}, or whose byte offsets pass it. */
@SuppressWarnings("NarrowingCompoundAssignment") // Spelled as in real code.
final class HugeArrays {
    static final String[] OPTIONS = {"-XX:+UseSerialGC", "-Xms2500m", "-Xmx2500m", "-Xmn200m"};

    private static final int LONGEST = Integer.MAX_VALUE - 2;

    private HugeArrays() {}

    static void addToGroups(byte[] a, int from) {
        for (int i = from; i < a.length; i += 4) {
            a[i] += 1;
            a[i + 1] += 2;
            a[i + 2] += 3;
            a[i + 3] += 4;
        }
    }

    static long sumOfThirds(byte[] a, int groups) {
        long sum = 0;
        for (int i = 0; i < groups; i++) sum += a[3 * i];
        return sum;
    }

    static void numberPairs(short[] a, int from, int to) {
        for (int i = from; i < to; i++) {
            a[2 * i] = (short) i;
            a[2 * i + 1] = (short) (i >> 16);
        }
    }

    public static void main(String[] args) {
        Jit.optimize(HugeArrays.class, "addToGroups", () -> addToGroups(new byte[4096], 0));
        Jit.optimize(HugeArrays.class, "sumOfThirds", () -> sumOfThirds(new byte[3000], 1000));
        Jit.optimize(HugeArrays.class, "numberPairs", () -> numberPairs(new short[2000], 0, 1000));
        longestByteArray();
        offsetsPastTwoGigabytes();
    }

    private static void longestByteArray() {
        byte[] a = new byte[LONGEST];
        Jit.runVectorized(() -> assertThatThrownBy(() -> addToGroups(a, 0))
                .as("the last group, which has one element")
                .hasMessage("Index %d out of bounds for length %d", LONGEST, LONGEST));
        assertThat(Arrays.copyOfRange(a, LONGEST - 5, LONGEST)).containsExactly(1, 2, 3, 4, 1);

        // Every third element goes 1, 4, 3, 2.
        int groups = LONGEST / 12 * 4;
        Jit.runVectorized(() -> assertThat(sumOfThirds(a, groups)).isEqualTo(10L * (groups / 4)));
        Jit.runVectorized(() -> assertThatThrownBy(() -> sumOfThirds(a, Integer.MAX_VALUE))
                .hasMessage("Index %d out of bounds for length %d", LONGEST + 1, LONGEST));
    }

    private static void offsetsPastTwoGigabytes() {
        int from = (1 << 29) - 50_000;
        int to = (1 << 29) + 50_001;
        short[] a = new short[2 * to];
        Jit.runVectorized(() -> numberPairs(a, from, to));
        for (int i = from - 100; i < to; i++) {
            assertThat((a[2 * i + 1] << 16) | (a[2 * i] & 0xFFFF)).isEqualTo(i < from ? 0 : i);
        }
    }
}
