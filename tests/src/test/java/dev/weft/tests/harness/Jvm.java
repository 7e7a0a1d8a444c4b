package dev.weft.tests.harness;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * How to start a real JVM with Weft's flag and the tests' class path.
 *
 * @param java the words before the JVM's options, which may start with an emulator
 * @param timeLimit for one case, or for one run of a main class
 */
public record Jvm(List<String> java, List<String> options, Duration timeLimit) {
    public static final Path PROJECT_ROOT = Path.of(System.getProperty("project.root"));

    /** A class from each part of the product. An application has none of them on its class path. */
    private static final List<String> PRODUCT_CLASSES = List.of(
            "dev/weft/plugin/boot/Agent.class",
            "dev/weft/lowering/plan/Plan.class",
            "dev/weft/intrinsics/Intrinsics.class",
            "dev/weft/targets/Targets.class",
            "jdk/graal/compiler/graph/Node.class");

    private static final List<String> ON_REQUEST = List.of(
            "-Dweft.auto=false",
            "-Dweft.timeout=600000",
            "-ea:dev.weft...",
            "--add-modules=jdk.internal.vm.ci",
            "--add-opens=jdk.internal.vm.ci/jdk.vm.ci.hotspot=ALL-UNNAMED",
            "--add-exports=jdk.internal.vm.ci/jdk.vm.ci.code=ALL-UNNAMED",
            "--add-exports=jdk.internal.vm.ci/jdk.vm.ci.meta=ALL-UNNAMED",
            "--add-exports=jdk.internal.vm.ci/jdk.vm.ci.runtime=ALL-UNNAMED",
            // Otherwise a hot reflective call could inline the case, and so go around Weft's code.
            "-Djdk.reflect.useNativeAccessorOnly=true",
            // What has run a little has a profile, however busy the compilers are: the interpreter starts one early,
            // and C1 keeps it up even while C2 has a queue.
            "-XX:ProfileMaturityPercentage=10",
            "-XX:Tier0ProfilingStartPercentage=10",
            "-XX:Tier3DelayOn=1000000",
            // C2 would spend as long on Graal's code as the whole test takes. With C1 alone there would be no profiles.
            "-XX:TieredStopAtLevel=2",
            "-XX:-OmitStackTraceInFastThrow");

    private static final String FLAG = askForFlag();

    /** The JDK that runs the tests. */
    public static Jvm host() {
        return of(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
    }

    public static Jvm of(List<String> java) {
        return new Jvm(List.copyOf(java), List.of(), Duration.ofMinutes(10));
    }

    /** With more options, which override earlier ones. */
    public Jvm with(String... more) {
        return new Jvm(java, Stream.concat(options.stream(), Stream.of(more)).toList(), timeLimit);
    }

    /** With every tier, which a JVM that compiles {@link #onRequest} otherwise goes without. */
    public Jvm withC2() {
        return with("-XX:TieredStopAtLevel=4");
    }

    /** C1's code has no counters where Weft compiles {@link #onRequest}, so helpers that need a profile stay out of it. */
    public Jvm interpreting(String... methodPatterns) {
        return with("-XX:CompileCommand=quiet")
                .with(Stream.of(methodPatterns)
                        .map(pattern -> "-XX:CompileCommand=exclude," + pattern)
                        .toArray(String[]::new));
    }

    boolean forces() {
        return options.contains("-Dweft.force=true");
    }

    public Jvm withTimeLimit(Duration limit) {
        return new Jvm(java, options, limit);
    }

    /** A JVM in which Weft compiles only what {@link Jit} asks for. */
    public Jvm onRequest() {
        return new Jvm(java, ON_REQUEST, timeLimit).with(options.toArray(String[]::new));
    }

    /** Runs a main class, asserts that it succeeds, and returns what it printed on both streams. */
    public String run(Class<?> main, String... args) {
        Process process = start(main, args);
        Future<?> watchdog = killAfterTimeLimit(process);
        try {
            return outputOf(process, main.getSimpleName() + " " + String.join(" ", args));
        } finally {
            watchdog.cancel(false);
        }
    }

    Process start(Class<?> main, String... args) {
        List<String> command = new ArrayList<>(java);
        command.add(FLAG);
        command.add("-XX:ErrorFile=" + PROJECT_ROOT.resolve("target").resolve("hs_err_%p.log"));
        command.add("-XX:-CreateCoredumpOnCrash");
        command.addAll(options);
        command.addAll(List.of("-cp", classPath(), main.getName()));
        command.addAll(List.of(args));
        return start(new ProcessBuilder(command).redirectErrorStream(true));
    }

    Future<?> killAfterTimeLimit(Process process) {
        return ForkJoinPool.commonPool()
                .schedule(process.toHandle()::destroyForcibly, timeLimit.toMillis(), TimeUnit.MILLISECONDS);
    }

    private static String classPath() {
        List<String> productUrls = PRODUCT_CLASSES.stream()
                .map(name -> String.valueOf(Jvm.class.getClassLoader().getResource(name)))
                .toList();
        return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(entry -> productUrls.stream()
                        .noneMatch(url -> url.contains(Path.of(entry).toUri().getRawPath())))
                .collect(joining(File.pathSeparator));
    }

    private static String askForFlag() {
        ProcessBuilder weft =
                new ProcessBuilder(PROJECT_ROOT.resolve("bin/weft").toString(), "flag");
        return outputOf(start(weft.redirectError(Redirect.INHERIT)), "bin/weft flag")
                .strip();
    }

    private static Process start(ProcessBuilder builder) {
        try {
            return builder.start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String outputOf(Process process, String description) {
        Command ended = Command.waitFor(process);
        assertThat(ended.status())
                .as("exit status of %s, which printed:%n%s", description, ended.output())
                .isZero();
        return ended.output();
    }
}
