package dev.weft.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weft.benchmarks.Forks.Measurement;
import dev.weft.benchmarks.overhead.JobLengths;
import dev.weft.benchmarks.overhead.Overhead;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.runner.BenchmarkList;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.VerboseMode;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command behind {@code bin/bench}. */
@Command(name = "bin/bench", description = "Prints C2, Weft and their peers side by side.", showDefaultValues = true)
final class BenchCommand implements Callable<Integer> {
    private static final String CELL = "%14s";
    private static final int PAGE_SIZE = 4096;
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

    @Option(
            names = "--page",
            paramLabel = "FILE",
            description =
                    "Instead, measure everything at 4,096 elements, and write the figures into this page and its chart.")
    private @Nullable Path page;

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
        Forks forks = new Forks(quick, jvmOptions);
        if (page != null) {
            writePage(forks, page);
        } else if (overhead) {
            overhead(System.out).print(only);
        } else if (jobs.length > 0) {
            jobLengths(System.out).print(only, jobs);
        } else if (safepoints) {
            compareSafepointDelays(forks);
        } else if (selected().isEmpty()) {
            System.err.println("bench: no benchmark matches '" + only + "'");
            return 2;
        } else {
            writeChart(compareAll(forks), chartFile);
        }
        return 0;
    }

    private Overhead overhead(PrintStream out) {
        return new Overhead(System.getProperty("bench.weft"), jvmOptions, Duration.ofSeconds(quick ? 30 : 90), out);
    }

    private JobLengths jobLengths(PrintStream out) {
        return new JobLengths(System.getProperty("bench.weft"), jvmOptions, out);
    }

    private void writePage(Forks forks, Path file) throws IOException, RunnerException {
        Page figures = new Page(file);
        figures.fill("machine", Page.machine());

        only = Pattern.compile(".*");
        sizes = new int[] {PAGE_SIZE};
        List<Row> rows = compareAll(forks);
        figures.fill("speed", Page.tables(rows) + "\n");
        writeChart(rows, file.resolveSibling(file.getFileName().toString().replaceFirst("(\\.md)?$", ".svg")));

        ByteArrayOutputStream table = new ByteArrayOutputStream();
        PrintStream out = new PrintStream(table, true, UTF_8);
        jobLengths(out).print(Pattern.compile("all one"), new int[] {1, 3, 10, 30});
        figures.fillVerbatim("lengths", table.toString(UTF_8));
        table.reset();
        overhead(out).print(Pattern.compile("javac|H2"));
        figures.fillVerbatim("overhead", table.toString(UTF_8));
    }

    private List<String> selected() {
        return benchmarks().stream()
                .filter(name -> !name.equals(SAFEPOINTS)
                        && !name.contains("By")
                        && only.matcher(name).find())
                .sorted(Comparator.comparing(Kind::of))
                .toList();
    }

    private List<Row> compareAll(Forks forks) throws IOException, RunnerException {
        List<Row> rows = new ArrayList<>();
        Files.createDirectories(csv.toAbsolutePath().getParent());
        try (PrintWriter lines = new PrintWriter(Files.newBufferedWriter(csv), true)) {
            lines.println("benchmark,size,side,median_ns_per_element,relative_deviation,speed_up,optimized_methods");
            printHeading();
            for (String benchmark : selected()) {
                for (int size : sizes) {
                    Row row = compare(forks, benchmark, size);
                    row.sides().keySet().forEach(side -> lines.println(row.toCsv(side)));
                    rows.add(row);
                }
            }
        }
        return rows;
    }

    private void writeChart(List<Row> rows, Path file) throws IOException {
        Chart chart = new Chart(sizes[sizes.length / 2]);
        rows.forEach(row ->
                row.sides().keySet().forEach(side -> chart.add(row.benchmark(), row.size(), side, row.speedUp(side))));
        Files.createDirectories(file.toAbsolutePath().getParent());
        Files.writeString(file, chart.toSvg());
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
                "C2 is in ns per element, and the others in times C2's speed. ^ means that Weft took no method.");
        System.out.printf("%-32s%9s", "Benchmark", "Elements");
        sides().forEach(side -> System.out.printf(CELL, side.title()));
        System.out.println();
    }

    private Row compare(Forks forks, String benchmark, int size) throws IOException, RunnerException {
        Map<Side, Measurement> measured = new EnumMap<>(Side.class);
        for (Side side : sides()) {
            if (benchmarks().contains(benchmark + side.suffix())) {
                measured.put(side, forks.measure(benchmark, side, size, Mode.AverageTime));
            }
        }
        Row row = new Row(benchmark, size, measured);
        System.out.printf("%-32s%,9d", benchmark, size);
        sides().forEach(side -> System.out.printf(CELL, row.cell(side)));
        System.out.println();
        return row;
    }

    private static void compareSafepointDelays(Forks forks) throws IOException, RunnerException {
        System.out.println("Microseconds to stop a thread that loops over 1 GB. ^ means that Weft took no method.");
        System.out.printf("%-6s%10s%10s%10s%n", "", "median", "99%", "99.9%");
        for (Side side : List.of(Side.C2, Side.WEFT)) {
            Measurement measured = forks.measure(SAFEPOINTS, side, 0, Mode.SampleTime);
            System.out.printf("%-6s", side.title() + measured.mark(side));
            for (double rank : new double[] {50, 99, 99.9}) {
                System.out.printf("%10.1f", measured.nanoseconds().getPercentile(rank) / 1000);
            }
            System.out.println();
        }
    }
}
