package dev.weft.benchmarks;

import dev.weft.benchmarks.report.Reports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;
import org.openjdk.jmh.util.Statistics;

/** Runs one benchmark for one side, in JVMs of its own. */
record Forks(boolean quick, List<String> jvmOptions) {
    private static final TimeValue ITERATION = TimeValue.milliseconds(200);

    /** @param optimized the methods that Weft took */
    record Measurement(Statistics nanoseconds, List<String> optimized) {
        String mark(Side side) {
            return side == Side.WEFT && optimized.isEmpty() ? "^" : "";
        }
    }

    Measurement measure(String benchmark, Side side, int size, Mode mode) throws IOException, RunnerException {
        Path report = Files.createTempFile("weft-report", ".jsonl");
        List<String> options = new ArrayList<>(List.of(
                "--enable-native-access=ALL-UNNAMED",
                "--sun-misc-unsafe-memory-access=allow",
                "-Xmx2g",
                "-Dweft.report=" + report));
        // Some libraries would switch to the Vector API, which few deployments enable.
        if (Kind.of(benchmark) == Kind.LOOPS) {
            options.add("--add-modules=jdk.incubator.vector");
        }
        options.addAll(side.jvmOptions());
        options.addAll(jvmOptions);
        int warmUp = (side.startsSlowly() ? (int) (45 * Kind.of(benchmark).warmUp) : 4) * (quick ? 1 : 2);
        try {
            Statistics statistics = new Runner(new OptionsBuilder()
                            .include("\\." + Pattern.quote(benchmark + side.suffix()) + "$")
                            .param("size", Integer.toString(size))
                            .mode(mode)
                            .timeUnit(TimeUnit.NANOSECONDS)
                            .forks(1)
                            .jvmArgs(options.toArray(String[]::new))
                            .warmupIterations(warmUp)
                            .warmupTime(ITERATION)
                            .measurementIterations(quick ? 3 : 10)
                            .measurementTime(ITERATION)
                            .shouldFailOnError(true)
                            .verbosity(VerboseMode.SILENT)
                            .build())
                    .runSingle()
                    .getPrimaryResult()
                    .getStatistics();
            return new Measurement(statistics, Reports.optimizedIn(report));
        } finally {
            Files.delete(report);
        }
    }
}
