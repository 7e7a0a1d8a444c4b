package dev.weft.tests.arm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.weft.tests.harness.ClassPaths;
import dev.weft.tests.harness.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** The command line's messages, and its objects and headers as a C compiler sees them. */
class AotCommandTest {
    private static final String MISFITS = Misfits.class.getName();

    private record Mistake(String cpu, String method, String symbol, String output, String message) {
        static Mistake in(String method, String message) {
            return new Mistake("cortex-m55", MISFITS + method, "f", "f.o", message);
        }
    }

    @TempDir
    Path scratch;

    @TestFactory
    Stream<DynamicTest> aMistakeGetsItsCauseAndLeavesNoFile() throws IOException {
        String valid = MISFITS + "#overloaded(int[])";
        List<Mistake> mistakes = List.of(
                new Mistake("cortex-m56", valid, "f", "f.o", "unknown CPU 'cortex-m56'.*did you mean cortex-m55"),
                new Mistake("znver4", valid, "f", "f.o", "unknown CPU 'znver4' .aot knows cortex-a7"),
                new Mistake("cortex-a7", valid, "f(); /*", "f.o", "cannot name a C function"),
                new Mistake("cortex-a7", valid, "f", "f.h", "must end in .o"),
                new Mistake("cortex-a7", valid, "f", "absent/f.o", "no such directory"),
                Mistake.in("", "name a method as pkg.Class#method"),
                Mistake.in("z#noLoop", "is not on the class path; did you mean " + MISFITS),
                Mistake.in("#noLop", "has no method noLop; did you mean noLoop"),
                Mistake.in("#overloaded", "is ambiguous; name one of .*overloaded.int\\[].*overloaded.short\\[], int"),
                Mistake.in("#instance", "must be static"),
                Mistake.in("#takesText", "parameter text is of type java.lang.String"),
                Mistake.in("#noLoop", "has no loop"),
                Mistake.in("#feedsBack", "line \\d+: .*previous iteration"),
                Mistake.in("#readsAField", "line \\d+: it uses gain, which is neither a parameter nor a constant"),
                Mistake.in("#sharedTable", "line \\d+: SHARED .* cannot be proved constant"),
                Mistake.in("#stopsAtZero", "line \\d+: the data decides whether an iteration throws or leaves"),
                Mistake.in("#anyStride", "line \\d+: its stride is known only at run time"),
                Mistake.in("#guardsItsIndex", "line \\d+: a test of the index decides"),
                Mistake.in("#writesFirst", "line \\d+: it writes to an array before the loop"),
                Mistake.in("$Broken#scale", "a static initializer threw java.lang.NegativeArraySizeException"));
        Path out = Files.createDirectory(scratch.resolve("out"));
        List<Command> results = CommandBatch.run(
                mistakes.stream()
                        .map(m -> aot(m.cpu(), m.method(), m.symbol(), out.resolve(m.output())))
                        .toList(),
                scratch);
        assertThat(out).isEmptyDirectory();
        return IntStream.range(0, mistakes.size())
                .mapToObj(i -> dynamicTest(mistakes.get(i).message(), () -> {
                    assertThat(results.get(i).output())
                            .hasLineCount(1)
                            .containsPattern(mistakes.get(i).message());
                    assertThat(results.get(i).status()).isNotZero();
                }));
    }

    @Test
    void cCallsEveryCore() throws IOException {
        List<String> cores = List.of("cortex-a7", "cortex-a15", "cortex-a53", "cortex-m55", "cortex-m85");
        for (String core : cores) {
            Files.createDirectory(scratch.resolve(core));
        }
        List<List<String>> commands = cores.stream()
                .flatMap(core -> Stream.of(
                        aot(core, Wholes.class.getName() + "#takesManyArguments", "many", file(core, "many.o")),
                        aot(core, Kernels.class.getName() + "#addInts", "add", file(core, "add.o")),
                        aot(core, MISFITS + "#awkwardNames", "awkward", file(core, "awkward.o"))))
                .toList();
        assertThat(CommandBatch.run(commands, scratch)).hasSameSizeAs(commands).containsOnly(new Command(0, ""));
        for (String core : cores) {
            Unit unit = core.startsWith("cortex-m") ? Unit.MVE : Unit.NEON;
            unit.clang(
                    "-O1",
                    "-I" + scratch.resolve(core),
                    "-includestddef.h",
                    "-includeawkward.h",
                    Board.RESOURCES.resolve("arguments.c").toString(),
                    file(core, "many.o").toString(),
                    file(core, "add.o").toString(),
                    "-o",
                    file(core, "program").toString());
            assertThat(Command.run(Unit.qemu(unit.core, file(core, "program").toString())))
                    .as(core)
                    .isEqualTo(new Command(0, ""));
        }
    }

    private Path file(String core, String name) {
        return scratch.resolve(core).resolve(name);
    }

    private static List<String> aot(String cpu, String method, String symbol, Path object) {
        return List.of(
                "aot",
                "--cp",
                ClassPaths.locationOf(Misfits.class),
                "--cpu",
                cpu,
                method,
                "--name",
                symbol,
                "-o",
                object.toString());
    }
}
