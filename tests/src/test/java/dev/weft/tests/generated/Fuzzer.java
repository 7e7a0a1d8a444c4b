package dev.weft.tests.generated;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.tests.harness.Effort;
import dev.weft.tests.harness.Jvm;
import dev.weft.tests.harness.Verdict;
import dev.weft.tests.harness.Verdict.Status;
import dev.weft.tests.harness.Worker;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Gatherers;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Checks generated programs in one JVM. */
public final class Fuzzer implements AutoCloseable {
    private static final int PROGRAMS_PER_JAVAC_RUN = 100;

    public record Finding(Program program, Verdict verdict) {
        public boolean isFault() {
            return verdict.status().isFault();
        }

        /** As a source file, with the verdict in a comment. */
        @Override
        public String toString() {
            return "/*\n" + verdict.toString().replace("*/", "* /").indent(1) + "*/\n" + program.source();
        }
    }

    /** A dozen calls of a thousand iterations make a profile. */
    private static final String SHORT_WARM_UP = "-XX:ProfileMaturityPercentage=2";

    private final Worker worker;
    private final Javac javac;
    private final Dialect dialect;

    public Fuzzer(Jvm jvm, Dialect dialect, Path scratch) {
        this(jvm, Effort.QUICK, dialect, scratch);
    }

    public Fuzzer(Jvm jvm, Effort effort, Dialect dialect, Path scratch) {
        this.worker = new Worker(jvm.with(SHORT_WARM_UP), effort);
        this.javac = new Javac(scratch);
        this.dialect = dialect;
    }

    /** Checks the programs with consecutive seeds, each when the stream asks for it. */
    public Stream<Finding> run(long firstSeed, long count) {
        return LongStream.range(firstSeed, firstSeed + count)
                .mapToObj(seed -> Program.generate(seed, dialect))
                .gather(Gatherers.windowFixed(PROGRAMS_PER_JAVAC_RUN))
                .flatMap(this::check);
    }

    /** Asserts that no program shows a fault, and that at least half of them ran vector code. */
    public void assertAgreement(long firstSeed, int count) {
        List<Finding> findings = run(firstSeed, count).toList();
        assertThat(findings.stream().filter(Finding::isFault).findFirst().map(this::shrink))
                .isEmpty();
        assertThat(findings.stream()
                        .filter(f -> f.verdict().status() == Status.VECTORIZED)
                        .count())
                .as("programs that ran vector code")
                .isGreaterThanOrEqualTo(count / 2);
    }

    /** A smaller program that fails in the same way. */
    public Finding shrink(Finding fault) {
        return check(Shrinker.shrink(
                fault.program(),
                p -> check(p).verdict().status() == fault.verdict().status()));
    }

    Finding check(Program program) {
        return check(List.of(program)).findFirst().orElseThrow();
    }

    private Stream<Finding> check(List<Program> programs) {
        Path classes = javac.compile(programs);
        return programs.stream().map(p -> new Finding(p, worker.check(classes, p.className(), Program.METHOD)));
    }

    @Override
    public void close() {
        worker.close();
    }
}
