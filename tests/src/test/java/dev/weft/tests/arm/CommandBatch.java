package dev.weft.tests.arm;

import dev.weft.tests.harness.Command;
import dev.weft.tests.harness.Jvm;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Runs many of Weft's command lines in one JVM, so that Graal is loaded only once. */
public final class CommandBatch {
    private static final String END = "exit status ";
    private static final Pattern OUTCOME = Pattern.compile("(?s)(.*?)" + END + "(\\d+)\\R");

    private CommandBatch() {}

    static List<Command> run(List<List<String>> commandLines, Path scratch) {
        try {
            Path list = Files.write(
                    Files.createTempFile(scratch, "commands", ".txt"),
                    commandLines.stream().map(line -> String.join("\t", line)).toList());
            String output = Jvm.host()
                    .onRequest()
                    .with("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1")
                    .withTimeLimit(Duration.ofMinutes(10))
                    .run(CommandBatch.class, list.toString());
            return OUTCOME.matcher(output)
                    .results()
                    .map(match -> new Command(Integer.parseInt(match.group(2)), match.group(1)))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The command line runs in a class loader like the compiler's, which the agent's can make. */
    public static void main(String[] args) throws IOException, ReflectiveOperationException {
        Method engine = Class.forName("dev.weft.plugin.boot.Agent").getDeclaredMethod("engine");
        engine.setAccessible(true);
        ClassLoader plugin = engine.invoke(null).getClass().getClassLoader();
        Consumer<Class<?>> ignore = _ -> {};
        ClassLoader compiler = (ClassLoader) plugin.getClass()
                .getMethod("newCompilerLoader", List.class, Consumer.class)
                .invoke(plugin, List.of(), ignore);
        Method run = compiler.loadClass("dev.weft.plugin.tools.cli.WeftCommand")
                .getMethod("run", File.class, String[].class);
        for (String line : Files.readAllLines(Path.of(args[0]))) {
            Object status = run.invoke(null, new File("."), line.split("\t", -1));
            System.err.println(END + status);
        }
    }
}
