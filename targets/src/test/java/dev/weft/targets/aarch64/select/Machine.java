package dev.weft.targets.aarch64.select;

import static dev.weft.targets.aarch64.select.Snippet.BUFFER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.lowering.machine.Address;
import dev.weft.lowering.machine.Bytes;
import dev.weft.lowering.machine.Instruction;
import dev.weft.lowering.machine.Shape;
import dev.weft.lowering.machine.Value;
import dev.weft.targets.Tools;
import dev.weft.targets.aarch64.isa.Encoder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Runs snippets under QEMU, all in one program and without a JVM. In place of register allocation, every value has a
 * slot in memory.
 */
final class Machine {
    private static final int FIRST_OPERAND = 10;
    private static final int FIRST_OUTPUT = 20;
    private static final int CONSTANT = 2;

    private final List<String> text = new ArrayList<>();
    private final Map<Value, Integer> slots = new HashMap<>();

    private Machine() {}

    static void check(List<Snippet> snippets, Path directory) throws IOException {
        String source = Files.write(directory.resolve("all.s"), new Machine().program(snippets))
                .toString();
        Tools.run("llvm-mc-22", "-triple=aarch64", "-filetype=obj", "-o", source + ".o", source);
        Tools.run("ld.lld-22", "-o", source + ".elf", source + ".o");
        byte[] output = Tools.run(Tools.emulator("qemu-aarch64"), "-cpu", "neoverse-n1", source + ".elf");

        assertThat(output).hasSize(snippets.size() * BUFFER);
        for (int i = 0; i < snippets.size(); i++) {
            Snippet snippet = snippets.get(i);
            assertThat(HexFormat.of().formatHex(output, i * BUFFER, (i + 1) * BUFFER))
                    .as(snippet.name)
                    .isEqualTo(HexFormat.of().formatHex(snippet.expected));
        }
    }

    /** x0 and x1 are the streams' pointers, and x3 that of the slots. */
    private List<String> program(List<Snippet> snippets) {
        int size = snippets.size() * BUFFER;
        text.addAll(List.of(".global _start", "_start:"));
        address(0, "input");
        address(1, "output");
        address(3, "slots");
        for (Snippet snippet : snippets) {
            slots.clear();
            snippet.instructions().forEach(this::add);
            text.add("add x0, x0, #%d; add x1, x1, #%d".formatted(BUFFER, BUFFER));
        }
        address(1, "output");
        text.add("mov x0, #1; ldr x2, =%d; mov x8, #64; svc 0 // write".formatted(size));
        text.add("mov x0, #0; mov x8, #93; svc 0 // exit");
        text.addAll(List.of(".data", "slots: .zero 65536", "output: .fill " + size + ", 1, " + Snippet.UNTOUCHED));
        text.add("input:");
        snippets.forEach(snippet -> text.add(bytes(snippet.input)));
        return text;
    }

    private void add(Instruction instruction) {
        Address address = instruction.address();
        Bytes data = instruction.data();
        if (data != null) {
            text.addAll(List.of(".data", "1: " + bytes(data.toArray()), ".text"));
            address(CONSTANT, "1b");
        }
        List<Integer> operands = numbers(FIRST_OPERAND, instruction.operands().size());
        List<Integer> outputs = numbers(FIRST_OUTPUT, instruction.outputs().size());
        operands.forEach(r -> transfer("ldr", r, instruction.operands().get(r - FIRST_OPERAND)));
        new Encoder(word -> text.add(".inst 0x%08x".formatted(word)))
                .encode(instruction.form(), outputs, operands, address == null ? CONSTANT : address.stream());
        outputs.forEach(r -> transfer("str", r, instruction.output(r - FIRST_OUTPUT)));
    }

    private void transfer(String mnemonic, int register, Value value) {
        boolean general =
                value.shape() instanceof Shape.Scalar scalar && !scalar.type().isFloat();
        int slot = slots.computeIfAbsent(value, _ -> slots.size());
        text.add("%s %s%d, [x3, #%d]".formatted(mnemonic, general ? "x" : "q", register, 16 * slot));
    }

    private void address(int register, String label) {
        text.add("adrp x%1$d, %2$s; add x%1$d, x%1$d, :lo12:%2$s".formatted(register, label));
    }

    private static List<Integer> numbers(int first, int count) {
        return IntStream.range(first, first + count).boxed().toList();
    }

    private static String bytes(byte[] bytes) {
        return ".byte " + HexFormat.ofDelimiter(",").withPrefix("0x").formatHex(bytes);
    }
}
