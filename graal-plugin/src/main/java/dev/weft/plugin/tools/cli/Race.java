package dev.weft.plugin.tools.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weft.plugin.tools.demo.Sample;
import dev.weft.plugin.tools.demo.Worker;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Times samples in a stock JVM and in one with Weft. The two take turns, so a busy machine slows them alike. */
final class Race {
    private static final Duration LONGEST_WARM_UP = Duration.ofSeconds(30);
    /** Warm-up ends when Weft has decided nothing new for this long. */
    private static final Duration QUIET = Duration.ofSeconds(2);

    private static final int STOCK_WARM_UP_ROUNDS = 20;
    private static final int ROUNDS = 9;

    /** Medians, in nanoseconds a call. */
    record Result(Sample sample, double stock, double weft, boolean matches) {
        double speedUp() {
            return stock / weft;
        }
    }

    private record Reply(double nanoseconds, String digest) {}

    private Race() {}

    static List<Result> run(Path lib, List<Sample> samples) throws IOException {
        Path directory = Files.createTempDirectory("weft");
        Path report = Files.createFile(directory.resolve("report.jsonl"));
        List<String> weftFlags = List.of(
                "-XX:+UnlockExperimentalVMOptions",
                "-XX:+EnableJVMCI",
                "-javaagent:" + lib.resolve("weft-agent.jar") + "=" + lib,
                "-Dweft.report=" + report);
        // The stock side may inherit the flag through JAVA_TOOL_OPTIONS.
        try (Jvm stock = new Jvm(lib, List.of("-Dweft.auto=false"));
                Jvm weft = new Jvm(lib, weftFlags)) {
            for (int i = 0; i < STOCK_WARM_UP_ROUNDS; i++) {
                stock.runEach(samples);
            }
            warmUp(weft, samples, report);
            List<Result> results = new ArrayList<>();
            for (Sample sample : samples) {
                results.add(measure(sample, stock, weft));
            }
            return results;
        } finally {
            Files.delete(report);
            Files.delete(directory);
        }
    }

    private static void warmUp(Jvm weft, List<Sample> samples, Path report) throws IOException {
        long deadline = System.nanoTime() + LONGEST_WARM_UP.toNanos();
        long end = deadline;
        long decided = 0;
        while (System.nanoTime() - end < 0) {
            weft.runEach(samples);
            if (Files.size(report) > decided) {
                decided = Files.size(report);
                end = Math.min(deadline, System.nanoTime() + QUIET.toNanos());
            }
        }
    }

    private static Result measure(Sample sample, Jvm stock, Jvm weft) throws IOException {
        double[] stockTimes = new double[ROUNDS];
        double[] weftTimes = new double[ROUNDS];
        boolean matches = true;
        for (int i = 0; i < ROUNDS; i++) {
            Reply expected = stock.run(sample);
            Reply actual = weft.run(sample);
            stockTimes[i] = expected.nanoseconds;
            weftTimes[i] = actual.nanoseconds;
            matches &= actual.digest.equals(expected.digest);
        }
        Arrays.sort(stockTimes);
        Arrays.sort(weftTimes);
        return new Result(sample, stockTimes[ROUNDS / 2], weftTimes[ROUNDS / 2], matches);
    }

    /** A process that runs {@link Worker}. */
    private static final class Jvm implements AutoCloseable {
        private final Process process;
        private final Writer requests;
        private final BufferedReader replies;

        Jvm(Path lib, List<String> flags) throws IOException {
            List<String> command = new ArrayList<>();
            command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
            command.addAll(flags);
            String classPath = lib.resolve("weft-graal-plugin.jar")
                    + File.pathSeparator
                    + lib.resolve("demo").resolve("*");
            command.addAll(List.of("-cp", classPath, Worker.class.getName()));
            process = new ProcessBuilder(command)
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start();
            requests = process.outputWriter(UTF_8);
            replies = process.inputReader(UTF_8);
        }

        void runEach(List<Sample> samples) throws IOException {
            for (Sample sample : samples) {
                run(sample);
            }
        }

        Reply run(Sample sample) throws IOException {
            requests.append(sample.name()).append('\n').flush();
            for (String line = replies.readLine(); line != null; line = replies.readLine()) {
                if (line.startsWith(Worker.REPLY)) {
                    String[] fields = line.split(" ", -1);
                    return new Reply(Double.parseDouble(fields[1]), fields[2]);
                }
            }
            throw new IOException("the JVM that was running '" + sample.title() + "' ended early");
        }

        @Override
        public void close() {
            process.destroy();
        }
    }
}
