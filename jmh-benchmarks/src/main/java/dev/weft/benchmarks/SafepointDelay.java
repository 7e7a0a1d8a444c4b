package dev.weft.benchmarks;

import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** How long it takes to stop a thread that is in one loop over a gigabyte. */
@State(Scope.Benchmark)
public class SafepointDelay {
    private static final int GIGABYTE = 1 << 30;

    private final Thread looper = Thread.ofPlatform().daemon().unstarted(SafepointDelay::loopUntilInterrupted);

    private static void loopUntilInterrupted() {
        byte[] pixels = new byte[GIGABYTE];
        while (!Thread.interrupted()) {
            swapRedAndBlue(pixels);
        }
    }

    private static void swapRedAndBlue(byte[] pixels) {
        for (int p = 0; p < pixels.length - 3; p += 4) {
            byte red = pixels[p], green = pixels[p + 1], blue = pixels[p + 2];
            pixels[p] = blue;
            pixels[p + 1] = (byte) ~green;
            pixels[p + 2] = red;
            pixels[p + 3] = -1;
        }
    }

    @Setup
    public void start() {
        looper.start();
    }

    @TearDown
    public void stop() throws InterruptedException {
        looper.interrupt();
        looper.join();
    }

    /** The JVM can walk a stack only once its thread has reached a safepoint poll. */
    @Benchmark
    public StackTraceElement[] reachSafepoint() {
        return looper.getStackTrace();
    }
}
