package dev.weft.benchmarks.overhead;

import dev.weft.benchmarks.report.Reports;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.openjdk.jmh.util.ListStatistics;

/**
 * Runs whole programs with and without the flag. The two JVMs take turns, so that a drifting machine affects them alike,
 * which JMH's forks could not do.
 */
public final class Overhead {
    private static final String ROW = "%-16s%7s%8s%14s%9s%12s%13s%11s  %s%n";
    private static final int MOST_NAMED = 5;
    private static final double MEGABYTE = 1 << 20;

    private final String weftFlag;
    private final List<String> jvmOptions;
    private final Duration phase;
    private final PrintStream out;

    /** Each pair of JVMs warms up for one {@code phase}, and is measured for another. */
    public Overhead(String weftFlag, List<String> jvmOptions, Duration phase, PrintStream out) {
        this.out = out;
        this.weftFlag = weftFlag;
        this.jvmOptions = jvmOptions;
        this.phase = phase;
    }

    public void print(Pattern only) throws IOException {
        out.println("Speed is Weft's over stock's. Memory is what Weft adds. CPU is that of Weft's thread.");
        out.printf(
                ROW,
                "Program",
                "Rounds",
                "Speed",
                "Quartiles",
                "CPU, s",
                "Steady CPU",
                "Off heap, MB",
                "Heap, MB",
                "Taken");
        for (Program program : Program.values()) {
            if (only.matcher(program.title()).find()) {
                Path scratch = Files.createTempDirectory("weft-overhead");
                try {
                    compare(program, scratch);
                } finally {
                    delete(scratch);
                }
            }
        }
    }

    private void compare(Program program, Path scratch) throws IOException {
        Path report = scratch.resolve("report.jsonl");
        List<String> weftOptions = new ArrayList<>(jvmOptions);
        weftOptions.addAll(List.of(weftFlag, "-Dweft.report=" + report));
        try (Runner stock = new Runner(program, scratch.resolve("stock"), jvmOptions);
                Runner weft = new Runner(program, scratch.resolve("weft"), weftOptions)) {
            Turns warm = takeTurns(stock, weft);
            Turns steady = takeTurns(stock, weft);
            Runner.Memory without = stock.memory();
            Runner.Memory with = weft.memory();
            ListStatistics speeds = steady.speeds();
            out.printf(
                    ROW,
                    program.title(),
                    speeds.getN(),
                    "%.3f".formatted(speeds.getPercentile(50)),
                    "%.3f-%.3f".formatted(speeds.getPercentile(25), speeds.getPercentile(75)),
                    "%.1f".formatted(steady.weftNanoseconds() / 1e9),
                    "%.2f%%"
                            .formatted(
                                    100.0 * (steady.weftNanoseconds() - warm.weftNanoseconds()) / steady.nanoseconds()),
                    Math.round((with.peakResidentBytes() - without.peakResidentBytes()) / MEGABYTE),
                    Math.round((with.liveHeapBytes() - without.liveHeapBytes()) / MEGABYTE),
                    taken(report));
        }
    }

    /** The methods by name, if they are few. */
    private static String taken(Path report) throws IOException {
        List<String> methods = Reports.optimizedIn(report);
        return methods.size() > MOST_NAMED ? methods.size() + " methods" : String.join(" ", methods);
    }

    private record Turns(ListStatistics speeds, long nanoseconds, long weftNanoseconds) {}

    private Turns takeTurns(Runner stock, Runner weft) throws IOException {
        ListStatistics speeds = new ListStatistics();
        long start = System.nanoTime();
        Runner.Round with;
        do {
            Runner.Round without = stock.round();
            with = weft.round();
            if (with.digest() != without.digest()) {
                throw new IllegalStateException("the results differ with Weft");
            }
            speeds.addValue((double) without.nanoseconds() / with.nanoseconds());
        } while (System.nanoTime() - start < phase.toNanos());
        return new Turns(speeds, System.nanoTime() - start, with.weftNanoseconds());
    }

    private static void delete(Path directory) throws IOException {
        try (Stream<Path> files = Files.walk(directory)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
    }
}
