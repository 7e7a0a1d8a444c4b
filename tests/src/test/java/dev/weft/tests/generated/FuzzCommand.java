package dev.weft.tests.generated;

import dev.weft.tests.generated.Fuzzer.Finding;
import dev.weft.tests.harness.Effort;
import dev.weft.tests.harness.Jvm;
import dev.weft.tests.harness.Verdict.Status;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The long run behind {@code bin/fuzz}. */
@Command(
        name = "bin/fuzz",
        description = "Runs generated programs under Weft and in the interpreter, and shrinks those that differ.",
        showDefaultValues = true)
final class FuzzCommand implements Callable<Integer> {
    private static final int PROGRESS_INTERVAL = 500;
    /** Compiling Graal itself with C2 takes about as long as this many programs gain from it. */
    private static final int SHORT_RUN = 1000;

    @Option(names = "--programs", description = "How many to run.")
    private long programs = 1000;

    @Option(names = "--seed", description = "The first program's seed. The others follow it.")
    private long seed = 1;

    @Option(names = "--java", description = "The java launcher, such as an emulated one. Default: this JDK's.")
    private @Nullable Path java;

    @Option(
            names = "--dialect",
            description =
                    "FULL; RUNNING values; STRAIGHT-line code; NEST; TEXT; or PLAIN static methods on primitive arrays.")
    private Dialect dialect = Dialect.FULL;

    @Option(names = "--effort", description = "How hard each is tried: BRIEF, QUICK or THOROUGH.")
    private Effort effort = Effort.QUICK;

    @Option(names = "--shrink", description = "How many faults to shrink. Later ones are saved as they are.")
    private int toShrink = 10;

    @Option(names = "--out", description = "Where each fault's source file and the log of verdicts go.")
    private Path out = Path.of("target", "fuzz");

    @Option(names = "--help", usageHelp = true, description = "Show this text.")
    boolean help;

    @Parameters(paramLabel = "JVM_OPTION", description = "After --, options for the JVM under test.")
    private List<String> options = List.of();

    private final Map<Status, Integer> tally = new EnumMap<>(Status.class);
    private long done;

    public static void main(String[] args) {
        System.exit(new CommandLine(new FuzzCommand()).execute(args));
    }

    @Override
    public Integer call() throws IOException {
        Jvm launcher = java == null ? Jvm.host() : Jvm.of(List.of(java.toString()));
        Jvm jvm = (programs <= SHORT_RUN ? launcher : launcher.withC2()).with(options.toArray(String[]::new));
        Files.createDirectories(out);
        try (Fuzzer fuzzer = new Fuzzer(jvm, effort, dialect, out.resolve("classes"));
                PrintWriter log = new PrintWriter(Files.newBufferedWriter(out.resolve("verdicts.log")), true)) {
            fuzzer.run(seed, programs).forEach(finding -> {
                log.println(finding.program().className() + " "
                        + finding.verdict().toString().replace('\n', ' '));
                if (finding.isFault()) {
                    save(toShrink-- > 0 ? fuzzer.shrink(finding) : finding);
                }
                tally.merge(finding.verdict().status(), 1, Integer::sum);
                if (++done % PROGRESS_INTERVAL == 0 || done == programs) {
                    System.out.println(done + " programs: " + tally);
                }
            });
        }
        return tally.keySet().stream().anyMatch(Status::isFault) ? 1 : 0;
    }

    private void save(Finding fault) {
        try {
            Path file = Files.writeString(out.resolve(fault.program().className() + ".java"), fault.toString());
            System.out.println(fault.verdict().status() + " " + file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
