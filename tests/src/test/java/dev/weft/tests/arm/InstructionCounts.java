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
 * How many instructions Weft's code and clang's execute for each element, and on MVE in how many of a model's cycles.
 * QEMU logs every one, and the difference between two lengths leaves out the code around the loop.
 */
record InstructionCounts(Unit unit, Path scratch) {
    private static final int SHORT = 128;
    private static final int LONG = 384;
    private static final int C_CODE = Board.CODE + Board.CODE_SIZE / 2;

    /** Gives the geometric mean of clang's figure over Weft's: in cycles on MVE, and otherwise in instructions. */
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
        List<List<Integer>> calls = addressesByCall(log);
        assertThat(calls).hasSize(4 * kernels.size());
        double byCount =
                print("instructions", kernels, calls.stream().map(List::size).toList());
        return unit == Unit.MVE ? print("cycles", kernels, cycles(kernels, calls)) : byCount;
    }

    private List<Integer> cycles(List<Compiled> kernels, List<List<Integer>> calls) throws IOException {
        M55Cycles model = new M55Cycles();
        Map<Integer, String> listing = M55Cycles.listing(scratch.resolve("kernels"), 0);
        for (int i = 0; i < kernels.size(); i++) {
            listing.putAll(M55Cycles.listing(kernels.get(i).object(), Board.CODE));
            calls.subList(4 * i, 4 * i + 4).forEach(call -> model.add(call, listing));
        }
        return model.estimate(scratch);
    }

    /** @param counts for each kernel: Weft's short call and long call, and then clang's */
    private double print(String measure, List<Compiled> kernels, List<Integer> counts) {
        System.out.printf("%s, %s%n%-20s %6s %6s %6s%n", unit.core, measure, "", "Weft", "clang", "ratio");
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
    private static List<List<Integer>> addressesByCall(Path log) throws IOException {
        List<List<Integer>> calls = new ArrayList<>(List.of(new ArrayList<>()));
        try (Stream<String> lines = Files.lines(log)) {
            lines.filter(line -> line.startsWith("Trace")).forEach(line -> {
                long address = Long.parseLong(line.split("/", 3)[1], 16);
                if (address >= Board.CODE) {
                    calls.getLast().add((int) address);
                } else if (!calls.getLast().isEmpty()) {
                    calls.add(new ArrayList<>());
                }
            });
        }
        return calls.subList(0, calls.size() - 1);
    }
}
