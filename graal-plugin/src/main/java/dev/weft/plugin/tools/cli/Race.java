package dev.weft.plugin.tools.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weft.plugin.tools.demo.Sample;
import dev.weft.plugin.tools.demo.Worker;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;

/** Times samples in a stock JVM and in one with Weft. The two take turns, so a busy machine slows them alike. */
final class Race {
    /** Warm-up ends sooner when Weft says that it is idle. With no core to spare, it first waits a good while. */
    private static final Duration LONGEST_WARM_UP = Duration.ofSeconds(60);

    private static final Pattern DECISION = Pattern.compile("weft: (optimized|declined|waiting|measured|idle)\\b.*");

    /** Enough for C2 to finish with a whole job. Weft's side gets at least as many. */
    private static final int STOCK_WARM_UP_ROUNDS = 50;

    private static final int ROUNDS = 9;

    /**
     * Medians, in nanoseconds a call.
     *
     * @param isWarm whether Weft had finished its work
     */
    record Result(Sample sample, double stock, double weft, boolean matches, boolean isWarm) {
        double speedUp() {
            return stock / weft;
        }
    }

    private record Reply(double nanoseconds, String digest) {}

    private Race() {}

    static List<Result> run(Path lib, List<Sample> samples) throws IOException {
        List<String> weftFlags = List.of(
                "-XX:+UnlockExperimentalVMOptions",
                "-XX:+EnableJVMCI",
                "-javaagent:" + lib.resolve("weft-agent.jar") + "=" + lib,
                "-Dweft.log=true");
        // The stock side may inherit the flag through JAVA_TOOL_OPTIONS.
        try (Jvm stock = new Jvm(lib, List.of("-Dweft.auto=false"));
                Jvm weft = new Jvm(lib, weftFlags)) {
            for (int i = 0; i < STOCK_WARM_UP_ROUNDS; i++) {
                stock.runEach(samples);
                weft.runEach(samples);
            }
            long deadline = System.nanoTime() + LONGEST_WARM_UP.toNanos();
            while (!weft.hasSettled && System.nanoTime() - deadline < 0) {
                weft.runEach(samples);
            }
            List<Result> results = new ArrayList<>();
            for (Sample sample : samples) {
                results.add(measure(sample, stock, weft));
            }
            return results;
        }
    }

    private static Result measure(Sample sample, Jvm stock, Jvm weft) throws IOException {
        double[] stockTimes = new double[ROUNDS];
        double[] weftTimes = new double[ROUNDS];
        boolean isWarm = weft.hasSettled;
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
        return new Result(sample, stockTimes[ROUNDS / 2], weftTimes[ROUNDS / 2], matches, isWarm);
    }

    /** A process that runs {@link Worker}. */
    private static final class Jvm implements AutoCloseable {
        private final Process process;
        private final Writer requests;
        private final BufferedReader replies;
        private boolean hasSettled;

        Jvm(Path lib, List<String> flags) throws IOException {
            List<String> command = new ArrayList<>();
            command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
            command.addAll(flags);
            String classPath = lib.resolve("weft-graal-plugin.jar")
                    + File.pathSeparator
                    + lib.resolve("demo").resolve("*");
            command.addAll(List.of("-cp", classPath, Worker.class.getName()));
            process = new ProcessBuilder(command).redirectErrorStream(true).start();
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
                hasSettled |= line.startsWith("weft: idle") || line.startsWith("weft: off");
                if (!DECISION.matcher(line).matches()) {
                    System.err.println(line);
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
