package dev.weft.benchmarks;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** The manual's page on performance. Its figures stand between two comments that name them. */
record Page(Path file) {
    private static final List<Side> C_COMPILERS = List.of(Side.CLANG, Side.GCC);

    void fill(String name, String figures) throws IOException {
        String page = Files.readString(file);
        String opening = "<!-- " + name + " -->\n";
        int from = page.indexOf(opening);
        int to = page.indexOf("<!-- end -->", Math.max(from, 0));
        if (from < 0 || to < 0) {
            throw new IOException(file + " has no place for the figures on " + name);
        }
        Files.writeString(file, page.substring(0, from) + opening + figures + page.substring(to));
    }

    void fillVerbatim(String name, String table) throws IOException {
        fill(name, "\n" + table.indent(4) + "\n");
    }

    /** A virtual machine's name for its CPU may not tell the generation, so this has the family too. */
    static String machine() throws IOException {
        List<String> lines = Files.readAllLines(Path.of("/proc/cpuinfo"));
        String cpu = Stream.of("model name", "cpu family")
                .flatMap(key ->
                        lines.stream().filter(line -> line.startsWith(key)).limit(1))
                .map(line -> line.substring(line.indexOf(':') + 1).strip())
                .collect(joining(", family "));
        boolean hasAvx512 = lines.stream().anyMatch(line -> line.contains(" avx512f "));
        return "The machine: %s; %d cores, %s AVX-512; %s %s.\n"
                .formatted(
                        cpu,
                        Runtime.getRuntime().availableProcessors(),
                        hasAvx512 ? "with" : "without",
                        System.getProperty("java.vendor"),
                        System.getProperty("java.version"));
    }

    static String tables(List<Row> all) {
        return Arrays.stream(Kind.values())
                .map(kind -> table(
                        kind,
                        all.stream()
                                .filter(row -> Kind.of(row.benchmark()) == kind)
                                .toList()))
                .collect(joining());
    }

    private static String table(Kind kind, List<Row> rows) {
        List<Side> sides = Arrays.stream(Side.values())
                .filter(side -> rows.stream().anyMatch(row -> row.sides().containsKey(side)))
                .toList();
        StringBuilder table = new StringBuilder("\n### " + kind.title + "\n\n" + means(rows) + "\n\n");
        table.append(line("Benchmark", sides.stream().map(side -> side == Side.C2 ? "C2, ns" : side.title())));
        table.append(line("---", sides.stream().map(_ -> "--:")));
        rows.forEach(row ->
                table.append(line("`" + row.benchmark() + "`", sides.stream().map(row::cell))));
        return table.toString();
    }

    private static String means(List<Row> rows) {
        String overC2 = "Over all %d, the geometric mean is %.2f times C2."
                .formatted(rows.size(), geometricMean(rows, row -> row.speedUp(Side.WEFT)));
        List<Row> twins = rows.stream().filter(row -> bestC(row) > 0).toList();
        return twins.isEmpty()
                ? overC2
                : overC2
                        + " Over the %d with a twin in C, it is %.2f times the better C compiler."
                                .formatted(
                                        twins.size(), geometricMean(twins, row -> row.speedUp(Side.WEFT) / bestC(row)));
    }

    private static double bestC(Row row) {
        return C_COMPILERS.stream()
                .filter(row.sides()::containsKey)
                .mapToDouble(row::speedUp)
                .max()
                .orElse(0);
    }

    private static double geometricMean(List<Row> rows, ToDoubleFunction<Row> ratio) {
        return Math.exp(
                rows.stream().mapToDouble(ratio).map(Math::log).average().orElseThrow());
    }

    private static String line(String first, Stream<String> cells) {
        return cells.collect(joining(" | ", "| " + first + " | ", " |\n"));
    }
}
