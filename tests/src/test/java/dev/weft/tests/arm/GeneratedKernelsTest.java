package dev.weft.tests.arm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.tests.arm.Compiled.Request;
import dev.weft.tests.generated.Dialect;
import dev.weft.tests.generated.Javac;
import dev.weft.tests.generated.Program;
import dev.weft.tests.generated.Shrinker;
import dev.weft.tests.harness.Effort;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Seeded random methods. The properties {@code arm.programs} and {@code arm.seed} make a longer or another run. */
class GeneratedKernelsTest {
    private static final long PROGRAMS = Long.getLong("arm.programs", 30);
    private static final long FIRST_SEED = Long.getLong("arm.seed", 1);
    private static final int BATCH = 250;

    /** @param outcome "ran", or else why not */
    private record Verdict(Program program, String outcome, Optional<String> fault) {}

    @TempDir
    Path scratch;

    @ParameterizedTest
    @EnumSource
    void matchTheJvm(Unit unit) {
        List<Verdict> verdicts = new ArrayList<>();
        try (Bench bench = new Bench(scratch)) {
            for (long done = 0; done < PROGRAMS; done += BATCH) {
                List<Program> programs = LongStream.range(done, Math.min(PROGRAMS, done + BATCH))
                        .mapToObj(i -> Program.generate(FIRST_SEED + i, Dialect.PLAIN))
                        .toList();
                verdicts.addAll(judge(programs, unit, bench));
            }
            Map<String, Integer> tally = new TreeMap<>();
            verdicts.forEach(verdict -> tally.merge(verdict.outcome(), 1, Integer::sum));
            System.out.println(unit + ", " + PROGRAMS + " programs: " + tally);
            List<Verdict> faults = verdicts.stream()
                    .filter(verdict -> verdict.fault().isPresent())
                    .toList();
            faults.forEach(fault -> System.out.println(
                    fault.program().className() + ": " + fault.fault().orElseThrow()));
            assertThat(faults)
                    .withFailMessage(() -> shrunk(faults.getFirst().program(), unit, bench))
                    .isEmpty();
            assertThat(2L * tally.getOrDefault("ran", 0)).isGreaterThanOrEqualTo(PROGRAMS);
        }
    }

    private String shrunk(Program failing, Unit unit, Bench bench) {
        return Shrinker.shrink(failing, smaller -> judge(List.of(smaller), unit, bench)
                        .getFirst()
                        .fault()
                        .isPresent())
                .source();
    }

    private List<Verdict> judge(List<Program> programs, Unit unit, Bench bench) {
        Path classes = new Javac(scratch).compile(programs);
        try (URLClassLoader loader = new URLClassLoader(
                new URL[] {classes.toUri().toURL()}, getClass().getClassLoader())) {
            List<Request> requests = programs.stream()
                    .map(program -> new Request(method(program, loader), unit, false))
                    .toList();
            List<Verdict> verdicts = new ArrayList<>();
            for (Compiled function : Compiled.all(requests, scratch)) {
                verdicts.add(judge(programs.get(verdicts.size()), function, bench));
            }
            return verdicts;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Verdict judge(Program program, Compiled function, Bench bench) {
        if (function.command().status() != 0) {
            return function.isRefused()
                    ? new Verdict(program, "refused", Optional.empty())
                    : new Verdict(
                            program, "crashed", Optional.of(function.command().output()));
        }
        Bench.Report report =
                bench.check(function, Effort.QUICK.trials(program.className().hashCode()));
        String outcome = report.turnedDown().isEmpty() ? "ran" : "returned an error for some valid calls";
        return new Verdict(program, report.served() == 0 ? "always returned an error" : outcome, report.fault());
    }

    private static Method method(Program program, ClassLoader loader) {
        try {
            return Stream.of(loader.loadClass(program.className()).getDeclaredMethods())
                    .filter(method -> method.getName().equals(Program.METHOD))
                    .findFirst()
                    .orElseThrow();
        } catch (ClassNotFoundException e) {
            throw new IllegalStateException(e);
        }
    }
}
