package dev.weft.tests.arm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.weft.tests.arm.Compiled.Request;
import dev.weft.tests.harness.Cases;
import dev.weft.tests.harness.Effort;
import dev.weft.tests.harness.Trial;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Each kernel on each unit: at every length up to 200, with invalid arguments, and against clang. */
class KernelsTest {
    private static final int LONGEST = 200;
    private static final List<Compiled> COMPILED = new ArrayList<>();

    @TempDir
    static Path scratch;

    @BeforeAll
    static void compile() {
        List<Request> requests = new ArrayList<>();
        for (Unit unit : Unit.values()) {
            for (Method method :
                    Cases.in(Kernels.class, Kernels.Reordered.class).methods()) {
                requests.add(new Request(method, unit, false));
                if (usesFloats(method)) {
                    requests.add(new Request(method, unit, true));
                }
            }
        }
        COMPILED.addAll(Compiled.all(requests, scratch));
    }

    private static boolean usesFloats(Method method) {
        return List.of(method.getParameterTypes()).contains(float[].class);
    }

    private static List<Compiled> named(String name) {
        List<Compiled> found = COMPILED.stream()
                .filter(each -> each.request().method().getName().equals(name))
                .toList();
        assertThat(found).hasSizeGreaterThanOrEqualTo(Unit.values().length);
        return found;
    }

    @TestFactory
    Stream<DynamicTest> matchTheJvm() {
        Bench bench = new Bench(scratch);
        return COMPILED.stream()
                .filter(each -> each.request().method().getDeclaringClass() == Kernels.class)
                .map(each -> dynamicTest(each.request().toString(), () -> check(bench, each)))
                .onClose(bench::close);
    }

    private static void check(Bench bench, Compiled function) {
        List<Trial> trials = new ArrayList<>();
        IntStream.rangeClosed(0, LONGEST)
                .forEach(size -> trials.add(new Trial(Trial.Kind.PLAIN, size, size / 16 + size)));
        if (!function.request().flushes()) {
            trials.addAll(Effort.QUICK.trials(1));
        }
        Bench.Report report = bench.check(function, trials);
        assertThat(report.fault()).isEmpty();
        assertThat(report.turnedDown()).isEmpty();
        assertThat(report.served()).isGreaterThan(LONGEST);
    }

    /** Small whole numbers add up exactly in any order. */
    @Test
    void reorderedSum() {
        Random random = new Random(1);
        try (Bench bench = new Bench(scratch)) {
            for (Compiled dot : named("dot")) {
                Board board = bench.load(dot);
                for (int size = 0; size <= LONGEST; size++) {
                    float[] a = new float[size];
                    float[] b = new float[size];
                    for (int i = 0; i < size; i++) {
                        a[i] = (float) random.nextInt(-99, 100);
                        b[i] = (float) random.nextInt(-99, 100);
                    }
                    assertThat(call(board, dot, a, b)).isEqualTo(new NativeCall.Return(0, Kernels.Reordered.dot(a, b)));
                }
            }
        }
    }

    @Test
    void onlyTheFlagFlushesSubnormals() {
        try (Bench bench = new Bench(scratch)) {
            for (Compiled relu : named("leakyRelu")) {
                float[] out = new float[2];
                call(bench.load(relu), relu, new float[] {1e-40f, -1e-37f}, out);
                assertThat(out)
                        .containsExactly(
                                relu.request().flushes()
                                        ? new float[] {0f, -0f}
                                        : new float[] {1e-40f, -1e-37f * 0.01f});
            }
        }
    }

    /** The control: the code really is MVE, and the emulator really does tell. */
    @Test
    void aCoreWithoutMveFaults() {
        Compiled add = named("addInts").getLast();
        try (Board board = new Board(Unit.MVE, "cortex-m33", scratch)) {
            board.write(Board.CODE, add.code());
            assertThat(call(board, add, new int[0], new int[0], new int[0]).status())
                    .isZero();
            assertThatThrownBy(() -> call(board, add, new int[8], new int[8], new int[8]))
                    .hasMessageContaining("Illegal instruction");
        }
    }

    @ParameterizedTest
    @EnumSource
    void instructionCounts(Unit unit) throws IOException {
        List<Compiled> kernels = COMPILED.stream()
                .filter(each -> each.request().unit() == unit
                        && each.request().flushes() == usesFloats(each.request().method()))
                .toList();
        assertThat(new InstructionCounts(unit, scratch).printAgainstClang(kernels))
                .isGreaterThanOrEqualTo(1);
    }

    private static NativeCall.Return call(Board board, Compiled function, Object... arguments) {
        return NativeCall.of(board, Board.CODE, function.request().method(), arguments, true);
    }
}
