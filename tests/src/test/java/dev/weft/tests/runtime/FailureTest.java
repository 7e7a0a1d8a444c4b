package dev.weft.tests.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.weft.tests.harness.Jvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A bad option stops the JVM. Anything else that goes wrong costs only the speed-up, and is said once. */
class FailureTest {
    @TempDir
    Path directory;

    static final class Hello {
        public static void main(String[] args) {
            System.out.println("hello");
        }
    }

    @ParameterizedTest
    @CsvSource({"-Dweft.lgo=true, weft.lgo; did you mean weft.log?", "-Dweft.cpu=haswel, did you mean haswell?"})
    void aBadOptionStopsTheJvm(String option, String message) {
        assertThat(Run.java(Hello.class, option).onlyError()).contains(message);
    }

    @ParameterizedTest
    @CsvSource({
        "-XX:+UseShenandoahGC, Shenandoah",
        "-XX:-EnableJVMCI, JVMCI",
        "-Xmx24m, -Xmx",
        "-XX:MaxMetaspaceSize=32m, MaxMetaspaceSize",
        "-XX:ReservedCodeCacheSize=4m, code cache",
        "'-Dweft.features=-avx2,-neon', AVX2",
        "-Dweft.cpu=cortex-m55, cortex-m55",
        "-Dweft.report=/proc/no/report, weft.report"
    })
    void anUnusableEnvironmentGetsOneLineAndTheProgramRuns(String option, String cause) {
        Run run = Run.java(Hello.class, option).succeeded();
        assertThat(run.out()).isEqualTo("hello\n");
        assertThat(run.err()).hasLineCount(1).startsWith("weft: ").contains(cause);
    }

    @Test
    void anotherJdkGetsOneLineAndRunsOn() throws IOException {
        Optional<Path> older;
        try (Stream<Path> homes =
                Files.list(Path.of(System.getProperty("java.home")).getParent())) {
            older = homes.filter(home -> home.toString().matches(".*\\D(17|21)\\D.*"))
                    .map(home -> home.resolve("bin/java"))
                    .filter(Files::isExecutable)
                    .findFirst();
        }
        assumeTrue(older.isPresent(), "no JDK 17 or 21 beside this one");
        Path source = Files.writeString(
                directory.resolve("Old.java"),
                "class Old { public static void main(String[] a) { System.out.print(42); } }");
        Run run = Run.of(Run.command(older.get(), Run.weft("flag").out().strip(), source.toString()))
                .succeeded();
        assertThat(run.out()).isEqualTo("42");
        assertThat(run.err()).hasLineCount(1).contains("use JDK 25");
    }

    @ParameterizedTest
    @CsvSource({
        "-Djdk.graal.RegisterPressure=no-such-register, failed, no-such-register",
        "-Dweft.timeout=1, declined, weft.timeout"
    })
    void aCompilationThatGoesWrongIsReported(String option, String outcome, String reason) {
        Path report = directory.resolve("report.jsonl");
        Run run = Run.java(UntilReported.class, option, "-Dweft.report=" + report, "-Dweft.include=*#mix")
                .succeeded();
        assertThat(report).content().hasLineCount(1).contains("\"outcome\":\"" + outcome, reason);
        assertThat(run.out() + run.err()).isEmpty();
    }

    @Test
    void aFullCodeCacheIsReportedAndCostsNothingElse() {
        assertThat(Jvm.host().with(FullCodeCache.OPTIONS).onRequest().run(FullCodeCache.class))
                .containsPattern("failed \\S+#green .*code cache is full");
    }

    @Test
    void anUnwritableDumpDirectoryCostsNothingElse() {
        Run run = Run.java(Pixels.class, "-Dweft.dump=/proc/no/dump").succeeded();
        assertThat(run.out()).contains("installed");
        assertThat(run.err()).hasLineCount(1).contains("weft.dump");
    }

    static final class Ordinary {
        public static void main(String[] args) {
            Map<String, Integer> counts = new TreeMap<>();
            long end = System.nanoTime() + 6_000_000_000L;
            for (int i = 0; System.nanoTime() - end < 0; i++) {
                counts.merge(("Word number " + i % 5000).replace(' ', '_'), 1, Integer::sum);
            }
        }
    }

    @Test
    void aProgramWithNoCandidateNeverLoadsGraal() {
        Run run =
                Run.java(Ordinary.class, "-Xlog:class+load", "-Dweft.log=true").succeeded();
        assertThat(run.err().lines()).satisfiesOnlyOnce(line -> assertThat(line).startsWith("weft: idle"));
        assertThat(run.out())
                .contains("dev.weft.plugin.agent.runtime.HotMethods")
                .doesNotContain("jdk.graal.", "picocli");
    }
}
