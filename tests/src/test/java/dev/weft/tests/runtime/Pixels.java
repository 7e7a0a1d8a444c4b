package dev.weft.tests.runtime;

import dev.weft.plugin.boot.Weft;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** What the programs of these tests share: data, an oracle, and a way to keep a loop hot until something happens. */
final class Pixels {
    static final int COUNT = 1024;
    static final byte[] RGB = new byte[3 * COUNT];

    private static final long PATIENCE_NANOS = 120_000_000_000L;

    static {
        new Random(1).nextBytes(RGB);
    }

    private Pixels() {}

    /** A loop that Weft improves. */
    static void mix(byte[] rgb, byte[] out) {
        for (int i = 0; i < out.length; i++) {
            out[i] = sum(rgb, i);
        }
    }

    static byte sum(byte[] rgb, int i) {
        return (byte) (rgb[3 * i] + rgb[3 * i + 1] + rgb[3 * i + 2]);
    }

    /** Insists on the result of {@link #mix}. */
    static void check(byte[] out) {
        for (int i = 0; i < out.length; i += 61) {
            if (out[i] != (byte) (RGB[3 * i] + RGB[3 * i + 1] + RGB[3 * i + 2])) {
                throw new AssertionError("wrong result at " + i);
            }
        }
    }

    static void runUntil(BooleanSupplier done, Runnable work) {
        long deadline = System.nanoTime() + PATIENCE_NANOS;
        while (!done.getAsBoolean()) {
            if (System.nanoTime() - deadline > 0) {
                throw new AssertionError("gave up waiting");
            }
            for (int i = 0; i < 50; i++) {
                work.run();
            }
        }
    }

    static void sleepUntil(BooleanSupplier done) {
        runUntil(done, () -> LockSupport.parkNanos(200_000));
    }

    static void join(Thread thread) {
        try {
            thread.join();
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    /** Runs {@code work} until Weft has installed a method, and once more to check the result. */
    static void runUntilInstalled(Class<?> owner, String name, byte[] out, Runnable work) {
        Method method = method(owner, name);
        runUntil(() -> Weft.isInstalled(method), work);
        Arrays.fill(out, (byte) 0);
        work.run();
        check(out);
    }

    static Method method(Class<?> owner, String name) {
        for (Method method : owner.getDeclaredMethods()) {
            if (method.getName().equals(name)) {
                return method;
            }
        }
        throw new AssertionError(name);
    }

    /** Keeps {@link #mix} hot until it is installed. */
    public static void main(String[] args) {
        byte[] out = new byte[COUNT];
        runUntilInstalled(Pixels.class, "mix", out, () -> mix(RGB, out));
        System.out.println("installed");
    }
}
