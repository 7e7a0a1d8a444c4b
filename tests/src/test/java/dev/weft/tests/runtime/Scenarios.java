package dev.weft.tests.runtime;

import static dev.weft.tests.runtime.Pixels.COUNT;
import static dev.weft.tests.runtime.Pixels.RGB;
import static dev.weft.tests.runtime.Pixels.runUntil;
import static dev.weft.tests.runtime.Pixels.runUntilInstalled;

import dev.weft.plugin.boot.Weft;
import java.io.File;
import java.lang.ref.WeakReference;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Arrays;
import java.util.concurrent.Callable;

/** The program behind {@link TakeoverTest}. It prints the name of each scenario that ended as it should. */
final class Scenarios {
    private static final byte[] OUT = new byte[COUNT];

    private Scenarios() {}

    public static void main(String[] args) throws Exception {
        long unused = Weft.vectorIterations(); // The first reading makes Weft count.
        byte[] few = new byte[4];
        runUntil(() -> Report.has("#shortAtFirst", "declined"), () -> shortAtFirst(RGB, few));

        loopInCompiledCaller();
        System.out.println("inlined");

        runUntil(() -> Report.has("#recurrence", "declined"), () -> {
            excluded(RGB, OUT);
            recurrence(OUT);
        });
        loopForeverInOneCall(RGB, OUT);
        Pixels.check(OUT);
        System.out.println("running");

        comeBackAfterException();
        System.out.println("exception");

        backOff();
        System.out.println("backed off");

        WeakReference<ClassLoader> loader = optimizeInThrowawayLoader();
        runUntil(
                () -> {
                    System.gc();
                    return loader.refersTo(null);
                },
                () -> {});
        System.out.println("unloaded");

        runUntilInstalled(Scenarios.class, "shortAtFirst", OUT, () -> shortAtFirst(RGB, OUT));
        System.out.println("second look");
        Thread[] threads = new Thread[Thread.activeCount() + 1];
        System.out.println("threads "
                + Arrays.stream(threads, 0, Thread.enumerate(threads))
                        .map(Thread::getName)
                        .filter(name -> !name.startsWith("JFR ")) // This JVM is being recorded.
                        .toList());
    }

    /** This frame never returns before Weft's code runs, and C2 is told to inline the callee here. */
    private static void loopInCompiledCaller() {
        byte[] out = new byte[64];
        while (Weft.vectorIterations() == 0) {
            for (int i = 0; i < 10_000; i++) {
                inlined(RGB, out);
            }
        }
        Pixels.check(out);
    }

    private static void loopForeverInOneCall(byte[] rgb, byte[] out) {
        long before = Weft.vectorIterations();
        while (Weft.vectorIterations() == before) {
            for (int i = 0; i < out.length; i++) {
                out[i] = Pixels.sum(rgb, i);
            }
        }
    }

    private static void comeBackAfterException() {
        runUntilInstalled(Pixels.class, "mix", OUT, () -> Pixels.mix(RGB, OUT));
        try {
            Pixels.mix(RGB, new byte[COUNT + 1]);
            throw new AssertionError("no exception");
        } catch (ArrayIndexOutOfBoundsException expected) {
            runUntilInstalled(Pixels.class, "mix", OUT, () -> Pixels.mix(RGB, OUT));
        }
    }

    private static void backOff() {
        Method unstable = Pixels.method(Scenarios.class, "unstable");
        var method = Jvmci.method(unstable);
        runUntil(
                () -> {
                    if (Weft.isInstalled(unstable)) {
                        method.reprofile();
                    }
                    return Report.has("#unstable", "thrown away") && method.hasCompiledCodeAtLevel(4);
                },
                () -> unstable(RGB, OUT));
    }

    private static WeakReference<ClassLoader> optimizeInThrowawayLoader() throws Exception {
        URL[] path = {new File(System.getProperty("java.class.path")).toURI().toURL()};
        try (URLClassLoader loader = new URLClassLoader(path, null)) {
            Class<?> guest = loader.loadClass(Guest.class.getName());
            Callable<?> call = (Callable<?>) guest.getConstructor().newInstance();
            Method method = Pixels.method(guest, "call");
            while (!Weft.isInstalled(method)) {
                call.call();
            }
            return new WeakReference<>(loader);
        }
    }

    /** It allocates and tests for its own class, so that Graal's caches get to see that class. */
    public static final class Guest implements Callable<Object> {
        private static final byte[] IN = new byte[3 * COUNT];
        private final byte[] out = new byte[COUNT];
        private Object last = this;

        @Override
        public Object call() {
            for (int i = 0; i < out.length; i++) {
                out[i] = (byte) (IN[3 * i] + IN[3 * i + 1] + IN[3 * i + 2]);
            }
            last = last instanceof Guest ? new Guest[1] : new Guest();
            return last;
        }
    }

    static void recurrence(byte[] out) {
        for (int i = 1; i < out.length; i++) {
            out[i] = (byte) (out[i - 1] * out[i] + 1);
        }
    }

    static void inlined(byte[] rgb, byte[] out) {
        for (int i = 0; i < out.length; i++) {
            out[i] = Pixels.sum(rgb, i);
        }
    }

    static void excluded(byte[] rgb, byte[] out) {
        for (int i = 0; i < out.length; i++) {
            out[i] = Pixels.sum(rgb, i);
        }
    }

    static void unstable(byte[] rgb, byte[] out) {
        for (int i = 0; i < out.length; i++) {
            out[i] = Pixels.sum(rgb, i);
        }
    }

    static void shortAtFirst(byte[] rgb, byte[] out) {
        for (int i = 0; i < out.length; i++) {
            out[i] = Pixels.sum(rgb, i);
        }
    }
}
