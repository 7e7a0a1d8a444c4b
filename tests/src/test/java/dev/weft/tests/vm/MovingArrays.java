package dev.weft.tests.vm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.tests.harness.Jit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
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
    private static final int MOVES_WANTED = 5;
    private static final int MOST_CALLS = 5000;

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
            List<Future<Integer>> others = new ArrayList<>();
            Callable<Integer> task = MovingArrays::callUntilMoved;
            others.add(virtualThreads.submit(task));
            others.add(virtualThreads.submit(task));
            assertThat(callUntilMoved()).as("calls during which an array moved").isEqualTo(MOVES_WANTED);
            for (Future<Integer> other : others) {
                assertThat(other.get()).as("moves on a virtual thread").isEqualTo(MOVES_WANTED);
            }
        }
        Jit.runVectorized(MovingArrays::callOnce);
    }

    private static int callUntilMoved() {
        int moves = 0;
        for (int call = 0; call < MOST_CALLS && moves < MOVES_WANTED; call++) {
            moves += callOnce() ? 1 : 0;
            Thread.yield();
        }
        return moves;
    }

    /** Checks one call, and tells whether the reference to its target changed meanwhile. */
    private static boolean callOnce() {
        byte[] rgb = new byte[3 * PIXELS];
        new Random(1).nextBytes(rgb);
        byte[][] sums = {new byte[PIXELS]};
        int before = referenceBits(sums);
        long total = accumulate(rgb, sums[0], PASSES);
        boolean moved = referenceBits(sums) != before;

        byte[] expected = new byte[PIXELS];
        long green = 0;
        for (int i = 0; i < PIXELS; i++) {
            expected[i] = (byte) (PASSES * (rgb[3 * i] + rgb[3 * i + 2]));
            green += rgb[3 * i + 1];
        }
        assertThat(Arrays.mismatch(sums[0], expected)).as("first wrong element").isEqualTo(-1);
        assertThat(total).isEqualTo(PASSES * green);
        return moved;
    }

    private static int referenceBits(Object[] holder) {
        return Unsafe.getUnsafe().getIntVolatile(holder, Unsafe.ARRAY_OBJECT_BASE_OFFSET);
    }
}
