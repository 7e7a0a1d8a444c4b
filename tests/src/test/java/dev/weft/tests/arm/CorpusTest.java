package dev.weft.tests.arm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.weft.tests.arm.Compiled.Request;
import dev.weft.tests.harness.Case;
import dev.weft.tests.harness.Cases;
import dev.weft.tests.harness.Command;
import dev.weft.tests.harness.Effort;
import dev.weft.tests.loops.Corpus;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** The loops that every target shares, as far as they have a C signature, and the cases that are ARM's own. */
class CorpusTest {
    /** The corpus also holds what only a JIT can take, such as two loops in a method. That is about an eighth of it. */
    private static final int MOST_REFUSED_PERCENT = 20;

    /** Inner loops, resuming, small arrays and straight-line code all need the original code behind a kernel. */
    private static final Set<String> ONLY_IN_A_JVM =
            Set.of("StraightLine", "Nests", "Borders", "Detours", "Text", "Rounds", "Scratch");

    @TempDir
    static Path scratch;

    @TestFactory
    Stream<DynamicTest> matchTheJvm() {
        List<Method> methods = new ArrayList<>(Corpus.all().methods());
        methods.addAll(Cases.in(Wholes.class).methods());
        List<Request> requests = methods.stream()
                .filter(CorpusTest::fitsC)
                .flatMap(method -> Stream.of(Unit.values()).map(unit -> new Request(method, unit, false)))
                .toList();
        List<Compiled> compiled = Compiled.all(requests, scratch);
        List<Compiled> vectorizable =
                compiled.stream().filter(CorpusTest::isVectorizable).toList();
        assertThat(vectorizable.stream().filter(Compiled::isRefused).map(each -> each.command()
                        .output()))
                .hasSizeLessThanOrEqualTo(vectorizable.size() * MOST_REFUSED_PERCENT / 100);
        Bench bench = new Bench(scratch);
        return compiled.stream()
                .map(each -> dynamicTest(each.request().toString(), () -> check(bench, each)))
                .onClose(bench::close);
    }

    private static boolean fitsC(Method method) {
        return method.getAnnotation(Case.class).compile().length == 0
                && !ONLY_IN_A_JVM.contains(method.getDeclaringClass().getSimpleName())
                && method.getReturnType().isPrimitive()
                && Stream.of(method.getParameterTypes())
                        .allMatch(type -> (type.isArray() ? type.getComponentType() : type).isPrimitive());
    }

    /**
     * These units cannot fold a CRC. A function gets no version for each short lag, nor for a butterfly whose rows are
     * shorter than a step: it reports an overlap.
     */
    private static boolean isVectorizable(Compiled function) {
        Method method = function.request().method();
        return method.getAnnotation(Case.class).value() == Case.Expect.VECTORIZED
                && !Set.of("Folds", "Butterflies")
                        .contains(method.getDeclaringClass().getSimpleName())
                && !List.of(method.getAnnotation(Case.class).passes()).contains("lags");
    }

    /** One block predicates the stores of both arms, as LLVM reads it. */
    private static void hasAnElse(Compiled function) {
        String listing = Command.run(
                        "llvm-objdump-22",
                        "-d",
                        "--no-show-raw-insn",
                        function.object().toString())
                .succeeded();
        assertThat(listing)
                .containsPattern("\\tvps?t[te]*e[te]*\\b")
                .containsPattern("\\tvstrwt\\.")
                .containsPattern("\\tvstrwe\\.");
    }

    private static void check(Bench bench, Compiled function) {
        if (function.isRefused() && function.request().method().getDeclaringClass() != Wholes.class) {
            assertThat(function.object()).doesNotExist();
            return;
        }
        Bench.Report report = bench.check(function, Effort.QUICK.trials(2));
        assertThat(report.fault()).isEmpty();
        if (function.request().unit() == Unit.MVE
                && function.request().method().getName().equals("splitsAtAThreshold")) {
            hasAnElse(function);
        }
        if (isVectorizable(function)) {
            assertThat(report.turnedDown()).isEmpty();
            assertThat(report.served()).isPositive();
        }
    }
}
