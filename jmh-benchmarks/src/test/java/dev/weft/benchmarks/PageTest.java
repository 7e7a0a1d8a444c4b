package dev.weft.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.benchmarks.Forks.Measurement;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openjdk.jmh.util.SingletonStatistics;

class PageTest {
    @Test
    void aMeanCoversEveryBenchmarkOfItsKind() {
        List<Row> rows = List.of(
                row("Jobs.a", 2),
                row("Jobs.b", 8),
                row("Modes.c", 1),
                row("Setbacks.d", 1),
                row("Crc.e", 1),
                new Row(
                        "Crc.f",
                        1,
                        Map.of(Side.C2, time(9), Side.WEFT, time(1), Side.CLANG, time(5), Side.GCC, time(2))));

        assertThat(Page.tables(rows))
                .contains("Over all 2, the geometric mean is 4.00 times C2.\n")
                .contains(
                        "Over all 2, the geometric mean is 3.00 times C2. Over the 1 with a twin in C, it is 2.00 times");
    }

    @Test
    void onlyTheNamedFiguresChange(@TempDir Path directory) throws IOException {
        Path file = Files.writeString(directory.resolve("page.md"), "a\n<!-- x -->\nold\n<!-- end -->\nb\n");
        new Page(file).fill("x", "new\n");

        assertThatThrownBy(() -> new Page(file).fill("y", "")).hasMessageContaining("no place for the figures on y");
        assertThat(file).hasContent("a\n<!-- x -->\nnew\n<!-- end -->\nb\n");
    }

    private static Row row(String benchmark, double speedUp) {
        return new Row(benchmark, 1, Map.of(Side.C2, time(speedUp), Side.WEFT, time(1)));
    }

    private static Measurement time(double nanoseconds) {
        return new Measurement(new SingletonStatistics(nanoseconds), List.of("taken"));
    }
}
