package dev.weft.tests.arm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.weft.tests.arm.Compiled.Request;
import dev.weft.tests.harness.Case;
import dev.weft.tests.harness.Cases;
import dev.weft.tests.harness.Effort;
import dev.weft.tests.loops.Corpus;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** The loops that every target shares, as far as they have a C signature, and the cases that are ARM's own. */
class CorpusTest {
    /** The cases that x86 vectorizes, and that are outside the subset. */
    private static final List<String> REFUSED =
            List.of(("crc16ByBits crc32 cursorInAnElement exactArithmetic handleWrites innerLoopCountsDown"
                            + " innerLoopOverTaps innerLoopUpToAnEnd insideLock insideTry plainBesideStrided rareCall rareThrow roundings"
                            + " roundsAndCopiesSigns rowsOfAnImage sumsInElements twoLoops twoLoopsInARow unrolledByHand")
                    .split(" "));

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
        Bench bench = new Bench(scratch);
        return Compiled.all(requests, scratch).stream()
                .map(each -> dynamicTest(each.request().toString(), () -> check(bench, each)))
                .onClose(bench::close);
    }

    private static boolean fitsC(Method method) {
        return method.getAnnotation(Case.class).compile().length == 0
                && method.getReturnType().isPrimitive()
                && Stream.of(method.getParameterTypes())
                        .allMatch(type -> (type.isArray() ? type.getComponentType() : type).isPrimitive());
    }

    private static void check(Bench bench, Compiled function) {
        Method method = function.request().method();
        boolean required = method.getAnnotation(Case.class).value() == Case.Expect.VECTORIZED
                && !REFUSED.contains(method.getName());
        if (function.isRefused() && !required) {
            assertThat(function.object()).doesNotExist();
            return;
        }
        Bench.Report report = bench.check(function, Effort.QUICK.trials(2));
        assertThat(report.fault()).isEmpty();
        if (required) {
            assertThat(report.turnedDown()).isEmpty();
            assertThat(report.served()).isPositive();
        }
    }
}
