package dev.weft.plugin.boot;

import java.lang.instrument.Instrumentation;
import java.lang.reflect.Executable;

/** The runtime, as seen from outside its class loader. */
public interface Engine {
    void start(Instrumentation instrumentation);

    /** See {@link Weft#optimize}. */
    String optimize(Executable method);

    /** See {@link Weft#isInstalled}. */
    boolean isInstalled(Executable method);

    /** See {@link Weft#vectorIterations}. */
    long vectorIterations();
}
