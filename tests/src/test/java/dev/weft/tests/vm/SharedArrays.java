package dev.weft.tests.vm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.tests.harness.Jit;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Array;
import java.util.concurrent.CompletableFuture;

/**
 * One thread runs a loop that writes only even elements, while another counts in the odd ones. A kernel that wrote an
 * odd element back with its old value would lose a count.
 */
final class SharedArrays {
    private static final int LENGTH = 512;
    private static final int ROUNDS = 20_000;

    private SharedArrays() {}

    static void conditionalInts(byte[] even, int[] out) {
        for (int i = 0; i < out.length; i++) {
            if (even[i] != 0) out[i] = i;
        }
    }

    static void conditionalBytes(byte[] even, byte[] out) {
        for (int i = 0; i < out.length; i++) {
            if (even[i] != 0) out[i] += even[i];
        }
    }

    static void gappedInts(byte[] in, int[] out) {
        for (int i = 0; i < out.length; i += 2) out[i] = out[i] * in[i] + in[i + 1];
    }

    static void gappedBytes(byte[] in, byte[] out) {
        for (int i = 0; i < out.length; i += 2) out[i] += in[i];
    }

    public static void main(String[] args) {
        byte[] even = new byte[LENGTH];
        for (int i = 0; i < LENGTH; i += 2) {
            even[i] = 1;
        }
        int[] ints = new int[LENGTH];
        byte[] bytes = new byte[LENGTH];
        race("conditionalInts", ints, () -> conditionalInts(even, ints));
        race("conditionalBytes", bytes, () -> conditionalBytes(even, bytes));
        race("gappedInts", ints, () -> gappedInts(even, ints));
        race("gappedBytes", bytes, () -> gappedBytes(even, bytes));
    }

    /** Prints the loop's name if Weft took it. Not every CPU can mask every store. */
    private static void race(String name, Object shared, Runnable loop) {
        if (Jit.offer(SharedArrays.class, name, loop).isEmpty()) {
            return;
        }
        CompletableFuture<Integer> lost = CompletableFuture.supplyAsync(() -> lostUpdates(shared));
        Jit.runVectorized(() -> {
            do {
                loop.run();
            } while (!lost.isDone());
        });
        assertThat(lost.join()).as("updates lost to %s", name).isZero();
        assertThat(Jit.isInstalled(SharedArrays.class, name)).isTrue();
        System.out.println("raced " + name);
    }

    private static int lostUpdates(Object shared) {
        VarHandle element = MethodHandles.arrayElementVarHandle(shared.getClass());
        int lost = 0;
        byte previous = (byte) Array.getInt(shared, 1);
        for (int round = 0; round < ROUNDS; round++) {
            byte next = (byte) (previous + 1);
            for (int i = 1; i < LENGTH; i += 14) {
                lost += (int) element.getAndSet(shared, i, next) == previous ? 0 : 1;
            }
            previous = next;
        }
        return lost;
    }
}
