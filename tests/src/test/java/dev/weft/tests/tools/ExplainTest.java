package dev.weft.tests.tools;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.tests.runtime.Run;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@code explain} says about a class, mostly one without line numbers. */
class ExplainTest {
    private static final String SOURCE = """
            class Loops {
                static void pairs(byte[] in, byte[] out) {
                    for (int i = 0; i < out.length; i++) out[i] = (byte) (in[2 * i] + in[2 * i + 1]);
                }
                static void pairs(long[] in, long[] out) {
                    for (int i = 0; i < out.length; i++) out[i] = in[2 * i] / 31;
                }
                static void nest(byte[][] in, byte[][] out) {
                    for (int y = 0; y < out.length; y++) {
                        byte[] from = in[y], to = out[y];
                        for (int i = 0; i < to.length; i++) to[i] = (byte) (from[3 * i] + from[3 * i + 2]);
                    }
                }
            }
            """;

    @TempDir
    static Path directory;

    private static List<String> lines;

    @BeforeAll
    static void explainTheClass() throws IOException {
        Run.javac(directory.resolve("Loops.java"), SOURCE, "-g:none");
        lines = explain(directory, "Loops").lines().toList();
    }

    private static String explain(Path classes, String subject) {
        return Run.weft("explain", "--cp", classes.toString(), "--cpu", "haswell", subject)
                .succeeded()
                .out();
    }

    private static String verdict(String place) {
        assertThat(lines).contains(place);
        return lines.get(lines.indexOf(place) + 1);
    }

    @Test
    void overloadsAreApartAndPlacedByBytecode() {
        assertThat(verdict("Loops#pairs(byte[],byte[]), bytecode 2")).startsWith("  optimized");
        assertThat(verdict("Loops#pairs(long[],long[]), bytecode 2"))
                .isEqualTo("  declined: haswell has no vector division for 64-bit integers");
    }

    @Test
    void methodsComeByLineOrElseByName(@TempDir Path withLines) throws IOException {
        Run.javac(withLines.resolve("Loops.java"), SOURCE, "-g");
        assertThat(methodsIn(explain(withLines, "Loops").lines().toList()))
                .containsExactly("Loops#pairs(byte[],byte[])", "Loops#pairs(long[],long[])", "Loops#nest");
        assertThat(methodsIn(lines))
                .containsExactly("Loops#nest", "Loops#pairs(byte[],byte[])", "Loops#pairs(long[],long[])");
    }

    private static List<String> methodsIn(List<String> output) {
        return output.stream()
                .filter(line -> line.startsWith("Loops#"))
                .map(line -> line.substring(0, line.indexOf(", ")))
                .toList();
    }

    @Test
    void aNestThatIsTakenIsNotAlsoDeclined() {
        assertThat(lines).filteredOn(line -> line.startsWith("Loops#nest")).hasSize(1);
        assertThat(lines.getLast()).startsWith("2 of 3 optimized");
    }

    @Test
    void anOverloadCanBeNamedAsItWasPrintedAndGetsNoInstructionsUnasked() {
        assertThat(explain(directory, "Loops#pairs(byte[],byte[])"))
                .hasLineCount(3)
                .contains("1 of 1 optimized");
    }
}
