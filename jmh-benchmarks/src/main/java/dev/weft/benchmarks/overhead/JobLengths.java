package dev.weft.benchmarks.overhead;

import java.io.IOException;
import java.io.PrintStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Runs jobs of several lengths from start to exit, with and without the flag, on one CPU and on two. */
public record JobLengths(String weftFlag, List<String> jvmOptions, PrintStream out) {
    private static final String ROW = "%-14s%5s%10s%10s%8s%12s%12s%n";
    private static final List<String> CPU_SETS = List.of("0", "0,1");

    private record Result(String digest, double wallSeconds, double cpuSeconds, long nanosPerRound) {}

    /** The lengths are the seconds that the jobs take on stock Java. */
    public void print(Pattern only, int[] lengths) throws IOException {
        out.println("Times are in seconds. Speed is stock's wall time over Weft's.");
        out.printf(ROW, "Job", "CPUs", "Stock", "Weft", "Speed", "Stock CPU", "Weft CPU");
        for (Job.Kind kind : Job.Kind.values()) {
            if (only.matcher(kind.title).find()) {
                long perRound = run(kind, kind.sizingRounds, CPU_SETS.getLast(), List.of())
                        .nanosPerRound();
                for (int length : lengths) {
                    for (String cpus : CPU_SETS) {
                        compare(kind, length * 1_000_000_000L / perRound, cpus);
                    }
                }
            }
        }
    }

    private void compare(Job.Kind kind, long rounds, String cpus) throws IOException {
        Result stock = run(kind, rounds, cpus, List.of());
        Result weft = run(kind, rounds, cpus, List.of(weftFlag));
        if (!weft.digest.equals(stock.digest)) {
            throw new IllegalStateException("the results differ with Weft");
        }
        out.printf(
                ROW,
                kind.title,
                CPU_SETS.indexOf(cpus) + 1,
                "%.2f".formatted(stock.wallSeconds),
                "%.2f".formatted(weft.wallSeconds),
                "%.2f".formatted(stock.wallSeconds / weft.wallSeconds),
                "%.2f".formatted(stock.cpuSeconds),
                "%.2f".formatted(weft.cpuSeconds));
    }

    private Result run(Job.Kind kind, long rounds, String cpus, List<String> flags) throws IOException {
        List<String> command = new ArrayList<>(List.of("taskset", "-c", cpus));
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(flags);
        command.addAll(jvmOptions);
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), Job.class.getName()));
        command.addAll(List.of(kind.name(), Long.toString(rounds)));
        long start = System.nanoTime();
        Process process =
                new ProcessBuilder(command).redirectError(Redirect.INHERIT).start();
        List<String> lines = process.inputReader().readAllLines();
        if (process.onExit().join().exitValue() != 0) {
            throw new IOException("the measured JVM failed");
        }
        double wall = (System.nanoTime() - start) / 1e9;
        return new Result(lines.get(0), wall, Long.parseLong(lines.get(1)) / 1e3, Long.parseLong(lines.get(2)));
    }
}
