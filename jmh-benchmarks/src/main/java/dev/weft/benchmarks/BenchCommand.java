package dev.weft.benchmarks;

import dev.weft.benchmarks.Forks.Measurement;
import dev.weft.benchmarks.overhead.JobLengths;
import dev.weft.benchmarks.overhead.Overhead;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.runner.BenchmarkList;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.VerboseMode;
import org.openjdk.jmh.util.Statistics;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command behind {@code bin/bench}. */
@Command(name = "bin/bench", description = "Prints C2, Weft and their peers side by side.", showDefaultValues = true)
final class BenchCommand implements Callable<Integer> {
    private static final String CELL = "%14s";
    private static final String SAFEPOINTS = "SafepointDelay.reachSafepoint";

    @Option(names = "--only", description = "A regular expression that selects benchmarks, such as 'Strided|hex'.")
    private Pattern only = Pattern.compile(".*");

    @Option(names = "--sizes", split = ",", description = "The numbers of elements.")
    private int[] sizes = {16, 4096, 4_000_000};

    @Option(names = "--quick", description = "Warm up and measure for less time.")
    private boolean quick;

    @Option(names = "--graal", description = "Add a column for Graal without Weft, as the top tier.")
    private boolean graal;

    @Option(names = "--safepoints", description = "Instead, measure how long a loop over 1 GB delays a safepoint.")
    private boolean safepoints;

    @Option(
            names = "--overhead",
            description = "Instead, measure what the flag costs javac, H2 and a thousand hot loops.")
    private boolean overhead;

    @Option(
            names = "--jobs",
            split = ",",
            arity = "0..1",
            fallbackValue = "1,3,10,30",
            paramLabel = "SECONDS",
            description = "Instead, time jobs of these lengths from start to exit, on one CPU and on two.")
    private int[] jobs = {};

    @Option(names = "--csv", description = "Where the measurements go.")
    private Path csv = Path.of("target", "bench.csv");

    @Option(names = "--chart", description = "Where the chart goes. It shows the middle one of the sizes.")
    private Path chartFile = Path.of("target", "bench.svg");

    @Option(names = "--help", usageHelp = true, description = "Show this text.")
    boolean help;

    @Parameters(paramLabel = "JVM_OPTION", description = "After --, options for every measured JVM.")
    private List<String> jvmOptions = List.of();

    public static void main(String[] args) {
        Locale.setDefault(Locale.ROOT);
        System.exit(new CommandLine(new BenchCommand()).execute(args));
    }

    @Override
    public Integer call() throws IOException, RunnerException {
        if (overhead) {
            new Overhead(System.getProperty("bench.weft"), jvmOptions, Duration.ofSeconds(quick ? 30 : 90)).print(only);
            return 0;
        }
        if (jobs.length > 0) {
            new JobLengths(System.getProperty("bench.weft"), jvmOptions).print(only, jobs);
            return 0;
        }
        Forks forks = new Forks(quick, jvmOptions);
        if (safepoints) {
            compareSafepointDelays(forks);
            return 0;
        }
        List<String> plain = benchmarks().stream()
                .filter(name -> !name.equals(SAFEPOINTS)
                        && !name.contains("By")
                        && only.matcher(name).find())
                .toList();
        if (plain.isEmpty()) {
            System.err.println("bench: no benchmark matches '" + only + "'");
            return 2;
        }
        Files.createDirectories(csv.toAbsolutePath().getParent());
        Chart chart = new Chart(sizes[sizes.length / 2]);
        try (PrintWriter rows = new PrintWriter(Files.newBufferedWriter(csv), true)) {
            rows.println("benchmark,size,side,median_ns_per_element,relative_deviation,speed_up,optimized_methods");
            printHeading();
            for (String benchmark : plain) {
                for (int size : sizes) {
                    compare(forks, benchmark, size, rows, chart);
                }
            }
        }
        Files.createDirectories(chartFile.toAbsolutePath().getParent());
        Files.writeString(chartFile, chart.toSvg());
        return 0;
    }

    /** As {@code Class.method}. */
    static List<String> benchmarks() {
        return BenchmarkList.defaultList()
                .getAll(OutputFormatFactory.createFormatInstance(System.out, VerboseMode.SILENT), List.of())
                .stream()
                .map(entry -> entry.getUsername()
                        .substring(BenchCommand.class.getPackageName().length() + 1))
                .toList();
    }

    private List<Side> sides() {
        return Arrays.stream(Side.values())
                .filter(side -> side != Side.GRAAL || graal)
                .filter(Side::isInstalled)
                .toList();
    }

    private void printHeading() {
        Arrays.stream(Side.values())
                .filter(side -> !side.isInstalled())
                .forEach(side -> System.out.println(side.title() + " is not installed, and is left out."));
        System.out.println(
                "C2 is in ns per element, and the others in times C2's speed. * means that Weft took no method.");
        System.out.printf("%-28s%9s", "Benchmark", "Elements");
        sides().forEach(side -> System.out.printf(CELL, side.title()));
        System.out.println();
    }

    private void compare(Forks forks, String benchmark, int size, PrintWriter rows, Chart chart)
            throws IOException, RunnerException {
        // Printed whole, since each fork may warn about the incubating Vector API.
        StringBuilder line = new StringBuilder("%-28s%,9d".formatted(benchmark, size));
        double baseline = Double.NaN;
        for (Side side : sides()) {
            if (!benchmarks().contains(benchmark + side.suffix())) {
                line.append(CELL.formatted("-"));
                continue;
            }
            Measurement measured = forks.measure(benchmark, side, size, Mode.AverageTime);
            Statistics time = measured.nanoseconds();
            double perElement = time.getPercentile(50) / size;
            baseline = side == Side.C2 ? perElement : baseline;
            double speedUp = baseline / perElement;
            chart.add(benchmark, size, side, speedUp);
            line.append(CELL.formatted(
                    side == Side.C2
                            ? "%.3f".formatted(perElement)
                            : "%s%.2fx".formatted(mark(side, measured), speedUp)));
            rows.printf(
                    "%s,%d,%s,%.5f,%.3f,%.3f,%s%n",
                    benchmark,
                    size,
                    side.title(),
                    perElement,
                    time.getStandardDeviation() / time.getMean(),
                    speedUp,
                    String.join(" ", measured.optimized()));
        }
        System.out.println(line);
    }

    private static void compareSafepointDelays(Forks forks) throws IOException, RunnerException {
        System.out.println("Microseconds to stop a thread that loops over 1 GB. * means that Weft took no method.");
        System.out.printf("%-6s%10s%10s%10s%n", "", "median", "99%", "99.9%");
        for (Side side : List.of(Side.C2, Side.WEFT)) {
            Measurement measured = forks.measure(SAFEPOINTS, side, 0, Mode.SampleTime);
            System.out.printf("%-6s", side.title() + mark(side, measured));
            for (double rank : new double[] {50, 99, 99.9}) {
                System.out.printf("%10.1f", measured.nanoseconds().getPercentile(rank) / 1000);
            }
            System.out.println();
        }
    }

    private static String mark(Side side, Measurement measured) {
        return side == Side.WEFT && measured.optimized().isEmpty() ? "*" : "";
    }
}
