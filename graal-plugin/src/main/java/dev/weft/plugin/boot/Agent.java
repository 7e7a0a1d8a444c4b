package dev.weft.plugin.boot;

import java.io.File;
import java.lang.instrument.Instrumentation;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The entry point of {@code -javaagent}. Everything here delays the application's start, so it does little. */
public final class Agent {
    private static final String ENGINE = "dev.weft.plugin.agent.runtime.WeftEngine";

    private static boolean entered;
    private static volatile @Nullable Engine engine;

    private Agent() {}

    /** Starts Weft from the directory that holds its jars. */
    public static void premain(String libDirectory, Instrumentation instrumentation) {
        if (entered) {
            return; // The flag may be both on the command line and in JAVA_TOOL_OPTIONS.
        }
        entered = true;
        Optional<String> obstacle = SupportedJdk.obstacle();
        if (obstacle.isPresent()) {
            stepAside(obstacle.get());
            return;
        }
        try {
            Engine loaded = PluginLoader.create(new File(libDirectory), instrumentation)
                    .loadClass(ENGINE)
                    .asSubclass(Engine.class)
                    .getConstructor()
                    .newInstance();
            loaded.start(instrumentation);
            engine = loaded;
        } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
            stepAside("cannot start from " + libDirectory + " (" + e + "); run `weft flag` again");
        }
    }

    /** Prints the one line that a user gets when Weft cannot serve this environment. */
    public static void stepAside(String causeAndRemedy) {
        System.err.println("weft: off: " + causeAndRemedy.replaceAll("\\s*\\R\\s*", " "));
    }

    static Engine engine() {
        Engine started = engine;
        if (started == null) {
            throw new IllegalStateException("Weft is not running; start the JVM with the flag from `weft flag`");
        }
        return started;
    }
}
