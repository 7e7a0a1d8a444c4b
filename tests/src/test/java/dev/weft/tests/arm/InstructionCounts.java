package dev.weft.tests.arm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.tests.harness.Arguments;
import dev.weft.tests.harness.Command;
import dev.weft.tests.harness.Trial;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * How many instructions Weft's code and clang's execute for each element. QEMU logs every one, and the
 * difference between two lengths leaves out the code around the loop.
 */
record InstructionCounts(Unit unit, Path scratch) {
    private static final int SHORT = 128;
    private static final int LONG = 384;
    private static final int C_CODE = Board.CODE + Board.CODE_SIZE / 2;

    /** Gives the geometric mean of clang's count over Weft's. */
    double printAgainstClang(List<Compiled> kernels) throws IOException {
        Path log = scratch.resolve("executed.log");
        try (Board board =
                new Board(unit, unit.core, scratch, "-one-insn-per-tb", "-d", "exec,nochain", "-D", log.toString())) {
            Map<String, Integer> symbols = loadC(board);
            for (Compiled compiled : kernels) {
                Method kernel = compiled.request().method();
                board.write(Board.CODE, compiled.code());
                for (int entry : List.of(Board.CODE, symbols.getOrDefault(kernel.getName(), 0))) {
                    for (int size : List.of(SHORT, LONG)) {
                        Object[] arguments = Arguments.of(kernel, new Trial(Trial.Kind.PLAIN, size, 1));
                        int status = NativeCall.of(board, entry, kernel, arguments, false)
                                .status();
                        assertThat(status == 0 || entry != Board.CODE)
                                .as(kernel.getName())
                                .isTrue();
                    }
                }
            }
        }
        List<Integer> counts = instructionsPerCall(log);
        assertThat(counts).hasSize(4 * kernels.size());
        System.out.printf("%-20s %6s %6s %6s%n", unit.core, "Weft", "clang", "ratio");
        double logSum = 0;
        for (int i = 0; i < kernels.size(); i++) {
            double weft = (double) (counts.get(4 * i + 1) - counts.get(4 * i)) / (LONG - SHORT);
            double clang = (double) (counts.get(4 * i + 3) - counts.get(4 * i + 2)) / (LONG - SHORT);
            System.out.printf(
                    "%-20s %6.2f %6.2f %6.2f%n",
                    kernels.get(i).request().method().getName(), weft, clang, clang / weft);
            logSum += Math.log(clang / weft);
        }
        double mean = Math.exp(logSum / kernels.size());
        System.out.printf("%-34s %6.2f%n", "geometric mean", mean);
        return mean;
    }

    /** Gives each function's address. */
    private Map<String, Integer> loadC(Board board) throws IOException {
        Path program = scratch.resolve("kernels");
        Path image = scratch.resolve("kernels.bin");
        unit.clang(
                "-O3",
                "-ffast-math",
                "-munaligned-access",
                "-mllvm",
                "-mve-max-interleave-factor=4",
                "-Wl,-N,-e,0,-Ttext=0x%x".formatted(C_CODE),
                Board.RESOURCES.resolve("kernels.c").toString(),
                "-o",
                program.toString());
        Command.run("llvm-objcopy-22", "-O", "binary", program.toString(), image.toString())
                .succeeded();
        board.write(C_CODE, Files.readAllBytes(image));
        return Command.run("llvm-nm-22", "--defined-only", "--extern-only", program.toString())
                .succeeded()
                .lines()
                .map(line -> line.split(" ", -1))
                .collect(Collectors.toMap(fields -> fields[2], fields -> Integer.parseUnsignedInt(fields[0], 16)));
    }

    /** A line reads "Trace 0: host [flags/address/...". A call is a run of addresses outside the loader. */
    private static List<Integer> instructionsPerCall(Path log) throws IOException {
        List<Integer> counts = new ArrayList<>(List.of(0));
        try (Stream<String> lines = Files.lines(log)) {
            lines.filter(line -> line.startsWith("Trace")).forEach(line -> {
                if (Long.parseLong(line.split("/", 3)[1], 16) >= Board.CODE) {
                    counts.add(counts.removeLast() + 1);
                } else if (counts.getLast() > 0) {
                    counts.add(0);
                }
            });
        }
        return counts.subList(0, counts.size() - 1);
    }
}
