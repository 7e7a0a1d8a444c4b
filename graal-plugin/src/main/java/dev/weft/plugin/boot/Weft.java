package dev.weft.plugin.boot;

import java.lang.reflect.Executable;

/**
 * Lets a test put Weft's code in place without waiting for a method to get hot. Its methods throw
 * {@link IllegalStateException} in a JVM where Weft is not running.
 */
public final class Weft {
    private Weft() {}

    /**
     * Compiles a method or constructor now, with no screening, and installs it if the cost model sees a gain. This
     * initializes the classes that the method uses.
     *
     * @return the decisions, one a line, as {@code weft.log} prints them, and a note if the screen would have kept out
     *     a method that was installed
     */
    public static String optimize(Executable method) {
        return Agent.engine().optimize(method);
    }

    /** Whether the next call runs Weft's code. A deoptimization, such as on a first exception, ends that. */
    public static boolean isInstalled(Executable method) {
        return Agent.engine().isInstalled(method);
    }

    /** How many loop iterations have run in vector kernels. Only code compiled after the first call counts them. */
    public static long vectorIterations() {
        return Agent.engine().vectorIterations();
    }
}
