package dev.weft.plugin.boot;

import java.io.File;
import java.lang.instrument.Instrumentation;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The entry point of {@code java -jar}: runs the command line with the same class loaders as the agent. */
public final class Launcher {
    private static final String COMMAND = "dev.weft.plugin.tools.cli.WeftCommand";

    private static @Nullable Instrumentation instrumentation;

    private Launcher() {}

    public static void agentmain(String arguments, Instrumentation granted) {
        instrumentation = granted;
    }

    public static void main(String[] arguments) throws ReflectiveOperationException, URISyntaxException {
        Optional<String> obstacle = SupportedJdk.obstacle();
        if (obstacle.isPresent()) {
            System.err.println("weft: " + obstacle.get());
            System.exit(1);
        }
        File jar = new File(Launcher.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        File lib = jar.getParentFile();
        Object status = PluginLoader.create(lib, Objects.requireNonNull(instrumentation, "run this with java -jar"))
                .newCompilerLoader(List.of(), type -> {})
                .loadClass(COMMAND)
                .getMethod("run", File.class, String[].class)
                .invoke(null, lib, arguments);
        System.exit((Integer) status);
    }
}
