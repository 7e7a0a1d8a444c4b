package dev.weft.tests.vm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.tests.harness.Jit;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import jdk.internal.misc.Unsafe;

/** Runs a long loop on platform and virtual threads while collections move its arrays. */
@SuppressWarnings("ThreadPriorityCheck") // Yielding moves a virtual thread to another carrier.
final class MovingArrays {
    static final String[] OPTIONS = {"-Xmx256m", "--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED"};

    /** Several strips, in arrays too small for any collector to leave them in place. */
    private static final int PIXELS = 80_000;

    private static final int PASSES = 201;
    private static final int MOVES_WANTED = 3;
    private static final int MOST_CALLS = 500;

    static volatile Object garbage = new Object();

    private MovingArrays() {}

    static long accumulate(byte[] rgb, byte[] sums, int passes) {
        long total = 0;
        for (int pass = 0; pass < passes; pass++) {
            for (int i = 0; i < sums.length; i++) {
                sums[i] += (byte) (rgb[3 * i] + rgb[3 * i + 2]);
                total += rgb[3 * i + 1];
            }
        }
        return total;
    }

    public static void main(String[] args) throws Exception {
        Jit.optimize(MovingArrays.class, "accumulate", () -> accumulate(new byte[3000], new byte[1000], 3));
        Thread.ofPlatform().daemon().start(() -> {
            while (true) {
                garbage = new byte[4096];
            }
        });
        try (ExecutorService virtualThreads = Executors.newVirtualThreadPerTaskExecutor()) {
            List<Future<?>> others = List.of(
                    virtualThreads.submit(MovingArrays::callUntilMoved),
                    virtualThreads.submit(MovingArrays::callUntilMoved));
            callUntilMoved();
            for (Future<?> other : others) {
                other.get();
            }
        }
        Jit.runVectorized(MovingArrays::followOneArray);
    }

    /** How soon a collection hits is a matter of luck, so only the JVM's time limit ends the wait. */
    private static void callUntilMoved() {
        for (int moves = 0; moves < MOVES_WANTED; moves += followOneArray() ? 1 : 0) {
            Thread.yield();
        }
    }

    /**
     * Adds to one array until it moves, checks it, and tells whether it did move. It takes many calls, because ZGC leaves
     * alone what was allocated during a collection.
     */
    private static boolean followOneArray() {
        byte[] rgb = new byte[3 * PIXELS];
        new Random(1).nextBytes(rgb);
        byte[] sums = new byte[PIXELS];
        long origin = whereIs(sums);
        long total = 0;
        int passes = 0;
        boolean moved;
        do {
            total += accumulate(rgb, sums, PASSES);
            passes += PASSES;
            moved = whereIs(sums) != origin;
        } while (!moved && passes < PASSES * MOST_CALLS);

        byte[] expected = new byte[PIXELS];
        long green = 0;
        for (int i = 0; i < PIXELS; i++) {
            expected[i] = (byte) (passes * (rgb[3 * i] + rgb[3 * i + 2]));
            green += rgb[3 * i + 1];
        }
        assertThat(Arrays.mismatch(sums, expected)).as("first wrong element").isEqualTo(-1);
        assertThat(total).isEqualTo(passes * green);
        return moved;
    }

    /** A number that changes only with an object's address. ZGC keeps 16 bits of state below it, and varies its shift. */
    private static long whereIs(Object object) {
        Object[] holder = {object};
        Unsafe unsafe = Unsafe.getUnsafe();
        if (Unsafe.ARRAY_OBJECT_INDEX_SCALE == Integer.BYTES) {
            return unsafe.getIntVolatile(holder, Unsafe.ARRAY_OBJECT_BASE_OFFSET);
        }
        long bits = unsafe.getLongVolatile(holder, Unsafe.ARRAY_OBJECT_BASE_OFFSET) & ~0xffffL;
        return bits << Long.numberOfLeadingZeros(bits);
    }
}
