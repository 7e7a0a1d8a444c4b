package dev.weft.plugin.tools.cli;

import dev.weft.lowering.Outcome;
import dev.weft.lowering.target.Cpu;
import dev.weft.plugin.agent.options.BadOptionException;
import dev.weft.plugin.agent.options.Options;
import dev.weft.plugin.agent.options.Spelling;
import dev.weft.plugin.tools.aot.AotCompiler;
import dev.weft.plugin.tools.aot.Header;
import dev.weft.plugin.tools.explain.ClassPath;
import dev.weft.targets.arm.ArmCpus;
import dev.weft.targets.arm.ArmTarget;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import jdk.vm.ci.hotspot.HotSpotResolvedJavaMethod;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "aot", description = "Compiles a static method to an ELF object and a C header, for 32-bit ARM.")
final class AotCommand implements Callable<Integer> {
    @Option(
            names = {"--cp", "-cp"},
            required = true,
            paramLabel = "PATH",
            description = "Jars and directories, as for java -cp.")
    String classPath = "";

    @Option(
            names = "--cpu",
            required = true,
            paramLabel = "NAME",
            description = "cortex-a7, cortex-a15, cortex-a53, cortex-m55 or cortex-m85.")
    String cpu = "";

    @Option(
            names = "--name",
            paramLabel = "SYMBOL",
            description = "The C function's name. The default is the method's.")
    @Nullable
    String name;

    @Option(names = "-o", required = true, paramLabel = "FILE.o", description = "The object. FILE.h goes beside it.")
    String output = "";

    @Option(
            names = "--flush-subnormals",
            description = "Does float arithmetic on the vector unit, which takes subnormal numbers for zero.")
    boolean flushes;

    @Option(names = "-D", paramLabel = "NAME=VALUE", description = "A weft.* property, such as weft.fp.reorder.")
    Map<String, String> properties = new LinkedHashMap<>();

    @Parameters(
            paramLabel = "METHOD",
            description = "pkg.Class#method, or among overloads 'pkg.Class#method(int[],int)'.")
    String subject = "";

    @Override
    public Integer call() throws IOException {
        ArmTarget target = ArmTarget.of(core(), flushes);
        Options options = Options.parse(Arguments.overSystemProperties(properties));
        Path object = objectFile();
        try (ClassPath classes = new ClassPath(classPath)) {
            HotSpotResolvedJavaMethod method = find(classes);
            String symbol = name == null ? method.getName() : name;
            if (!Header.isSymbol(symbol)) {
                throw new BadOptionException("'" + symbol + "' cannot name a C function; give another with --name");
            }
            switch (compile(new AotCompiler(target, options.settings()), method)) {
                case Outcome.Done<AotCompiler.Function>(AotCompiler.Function function) -> {
                    Path header = Path.of(object.toString().replaceFirst("\\.o$", ".h"));
                    byte[] text = function.header(symbol).getBytes(StandardCharsets.US_ASCII);
                    writeAll(Map.of(object, function.object(symbol), header, text));
                    return 0;
                }
                case Outcome.Declined<AotCompiler.Function>(int line, String reason, String hint) -> {
                    WeftCommand.warn("cannot compile %s%s: %s%s"
                            .formatted(
                                    subject,
                                    line > 0 ? ", line " + line : "",
                                    reason,
                                    hint.isEmpty() ? "" : "; " + hint));
                    return 1;
                }
            }
        }
    }

    private static Outcome<AotCompiler.Function> compile(AotCompiler compiler, HotSpotResolvedJavaMethod method) {
        try {
            return compiler.compile(method);
        } catch (RuntimeException | LinkageError e) {
            for (Throwable cause = e; cause != null; cause = cause.getCause()) {
                if (cause instanceof ExceptionInInitializerError) {
                    return Outcome.declined(0, "a static initializer threw " + cause.getCause());
                }
                if (cause instanceof LinkageError) {
                    return Outcome.declined(0, "it " + ClassPath.describe(cause));
                }
            }
            throw e;
        }
    }

    private Cpu core() {
        List<String> names = ArmCpus.ALL.stream().map(Cpu::name).toList();
        if (!names.contains(cpu)) {
            throw new BadOptionException("unknown CPU '%s' (aot knows %s)%s"
                    .formatted(cpu, String.join(", ", names), Spelling.suggest(cpu, names)));
        }
        return ArmCpus.ALL.get(names.indexOf(cpu));
    }

    private Path objectFile() {
        Path file = Path.of(output).toAbsolutePath();
        if (!output.endsWith(".o")) {
            throw new BadOptionException("the object's name must end in .o, unlike " + output);
        }
        Path directory = file.getParent();
        if (directory == null || !Files.isDirectory(directory)) {
            throw new BadOptionException("no such directory: " + directory);
        }
        return file;
    }

    private HotSpotResolvedJavaMethod find(ClassPath classes) {
        String[] parts = subject.replace(" ", "").split("#", 2);
        if (parts.length != 2) {
            throw new BadOptionException("name a method as pkg.Class#method, unlike " + subject);
        }
        List<HotSpotResolvedJavaMethod> found = Arguments.methods(classes, parts[0], parts[1]);
        if (found.size() > 1) {
            List<String> choices = found.stream()
                    .map(method -> method.format("'%H#%n(%p)'"))
                    .sorted()
                    .toList();
            throw new BadOptionException(subject + " is ambiguous; name one of " + String.join(", ", choices));
        }
        return found.getFirst();
    }

    /** Each file is complete before any gets its real name. */
    private static void writeAll(Map<Path, byte[]> files) throws IOException {
        List<Path> drafts = new ArrayList<>();
        List<Path> paths = List.copyOf(files.keySet());
        try {
            for (Path path : paths) {
                if (Files.isDirectory(path)) {
                    throw new BadOptionException("cannot write " + path + ": it is a directory");
                }
                drafts.add(Path.of(path + "." + ProcessHandle.current().pid() + ".tmp"));
                Files.write(drafts.getLast(), files.get(path), StandardOpenOption.CREATE_NEW);
            }
            for (int i = 0; i < paths.size(); i++) {
                Files.move(drafts.get(i), paths.get(i), StandardCopyOption.ATOMIC_MOVE);
            }
        } catch (IOException e) {
            throw new BadOptionException("cannot write to " + paths.getFirst().getParent() + ": " + e);
        } finally {
            for (Path draft : drafts) {
                Files.deleteIfExists(draft);
            }
        }
    }
}
