package dev.weft.tests.aarch64;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.tests.harness.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** LLVM's compiler, disassembler and machine model, for AArch64. Each leaves its files beside its input. */
final class Llvm {
    private static final int ITERATIONS = 1000;
    private static final Pattern TOTAL_CYCLES = Pattern.compile("Total Cycles: +(\\d+)");

    private Llvm() {}

    /** Without contraction, which Java does not allow either. */
    static Path compile(Path source, String cpu) {
        String object = source + ".o";
        String options = "--target=aarch64-linux-gnu -ffreestanding -O3 -ffp-contract=off -c -mcpu=" + cpu;
        run("clang-22 " + options, "-o", object, source.toString());
        return Path.of(object);
    }

    static Code function(Path object, String name) {
        return Code.parse(run("llvm-objdump-22 --no-show-raw-insn --disassemble-symbols=" + name, object.toString()));
    }

    /** The first code that Weft installed for a method, from the folder that {@code weft.dump} named. */
    static Code installed(Path dumps, Class<?> owner, String method) {
        String prefix = owner.getName() + "." + method + "-";
        Path dump = Stream.of(Objects.requireNonNull(dumps.toFile().list()))
                .filter(name -> name.startsWith(prefix) && name.endsWith(".bin"))
                .min(Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder()))
                .map(dumps::resolve)
                .orElseThrow(() -> new AssertionError("Weft installed no code for " + method));
        String object = dump + ".o";
        run(
                "llvm-objcopy-22 -I binary -O elf64-littleaarch64 --rename-section=.data=.text,code",
                dump.toString(),
                object);
        return Code.parse(run("llvm-objdump-22 --no-show-raw-insn --disassemble", object));
    }

    /** The model's cycles for one round of a loop, in the steady state. */
    static double cycles(Code loop, String cpu, Path scratch) throws IOException {
        List<String> lines = Stream.concat(
                        Stream.of("loop:"), loop.lines().stream().map(line -> line.text("loop")))
                .toList();
        Path source = Files.write(scratch.resolve("loop.s"), lines);
        String options = "-mtriple=aarch64 -mattr=+aes -all-views=false -summary-view -iterations=" + ITERATIONS;
        Matcher total = TOTAL_CYCLES.matcher(run("llvm-mca-22 " + options, "-mcpu=" + cpu, source.toString()));
        assertThat(total.find()).isTrue();
        return Double.parseDouble(total.group(1)) / ITERATIONS;
    }

    private static String run(String words, String... more) {
        return Command.run(Stream.of(words.split(" "), more).flatMap(Stream::of).toList())
                .succeeded();
    }
}
