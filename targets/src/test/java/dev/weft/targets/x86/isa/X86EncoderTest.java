package dev.weft.targets.x86.isa;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.targets.x86.isa.X86Encoder.Memory;
import dev.weft.targets.x86.isa.X86Encoder.Place;
import dev.weft.targets.x86.isa.X86Encoder.Register;
import dev.weft.targets.x86.isa.X86Opcode.Masking;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every instruction, at every size, with registers and with memory, as LLVM's disassembler reads it. */
class X86EncoderTest {
    /** Not a predicate for which the disassembler has a mnemonic of its own. */
    private static final int IMMEDIATE = 0x42;

    private static final List<String> GENERAL = List.of("ax", "cx", "dx", "bx", "sp", "bp", "si", "di");
    private static final Set<Insn> MASKED =
            Set.of(Insn.VMOVDQU8, Insn.VMOVDQU16, Insn.VMOVDQU32, Insn.VMOVDQU64, Insn.VPERMB, Insn.VPERMT2D);

    private final Random random = new Random(1);
    private final List<String> encoded = new ArrayList<>();
    private final List<String> expected = new ArrayList<>();

    @Test
    void agreesWithLlvm(@TempDir Path directory) throws IOException, InterruptedException {
        for (Insn insn : Insn.values()) {
            for (int size = 16; size <= (insn.encoding.has("vex") ? 32 : 64); size *= 2) {
                boolean plainMask =
                        insn.name().startsWith("VPBLENDM") || insn.name().matches("VMOVDQU\\d+_OUT");
                Masking masking = MASKED.contains(insn) || insn.name().startsWith("VPCOMPRESS")
                        ? Masking.ZERO
                        : plainMask ? Masking.PLAIN : Masking.NONE;
                boolean broadcastsBlock = insn.name().startsWith("VBROADCASTI");
                for (int round = 0; round < 16 && !(broadcastsBlock && size == 16); round++) {
                    X86Opcode opcode = X86Opcode.of(insn, size, masking);
                    boolean store = insn.operands == Operands.MVR
                            || (insn.operands == Operands.MR && !insn.encoding.has("reg"));
                    boolean onlyMemory = broadcastsBlock || insn.operands == Operands.MVR;
                    add(opcode, onlyMemory || (round % 2 == 1 && (store || opcode.memoryOperand() >= 0)), round >= 8);
                }
            }
        }
        Path input = Files.write(directory.resolve("code.txt"), encoded);
        Process llvm = new ProcessBuilder(
                        "llvm-mc-22", "--disassemble", "--triple=x86_64", "--output-asm-variant=1", input.toString())
                .redirectErrorStream(true)
                .start();
        List<String> read = new String(llvm.getInputStream().readAllBytes(), UTF_8)
                .lines()
                .filter(line -> !line.isBlank() && !line.strip().matches("[#.].*"))
                .map(X86EncoderTest::withoutBanks)
                .toList();
        assertThat(llvm.waitFor()).isZero();
        assertThat(read).containsExactlyElementsOf(expected);
    }

    private void add(X86Opcode opcode, boolean inMemory, boolean triesUpper) {
        Insn insn = opcode.insn();
        int count =
                switch (insn.operands) {
                    case RM, VM, MR, LEGACY -> 2;
                    case RVM, COMMUTES, TIED, MVR, RMV -> 3;
                    case RVMR -> 4;
                    case CLEAR -> 1;
                };
        boolean hasMaskOperand = insn.name().matches("K.*|VPCMPU?.|.*_K|VPTESTMB|VPMOV(M2.|.2M)");
        List<Place> places = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            boolean mayBeUpper = triesUpper && opcode.hasEvexForm() && isVector(insn, i);
            places.add(new Register(random.nextInt(mayBeUpper ? 32 : hasMaskOperand ? 8 : 16)));
        }
        if (inMemory) {
            int[] displacements = {0, 1, -64, 64, 127, 128, 8128, 8192, -100_000};
            places.set(
                    opcode.addressPlace(),
                    new Memory(new Register(random.nextInt(16)), displacements[random.nextInt(displacements.length)]));
        }
        List<String> words =
                new ArrayList<>(places.stream().map(X86EncoderTest::text).toList());
        if (insn.operands == Operands.CLEAR) {
            words.addAll(List.of(words.getFirst(), words.getFirst()));
        }
        if (insn == Insn.SHA256RNDS2) {
            words.add("0");
        }
        if (opcode.masking() != Masking.NONE) {
            int mask = 1 + random.nextInt(7);
            places.add(new Register(mask));
            words.add(1, "{" + mask + "}" + (opcode.masking() == Masking.ZERO ? " {z}" : ""));
        }
        if (insn.encoding.has("ib")) {
            words.add(Integer.toString(IMMEDIATE));
        }
        boolean hasUpper = places.stream().anyMatch(place -> place instanceof Register(int number) && number > 15);
        expected.add(insn.mnemonic(opcode.isEvex() || hasUpper) + " " + String.join(" ", words));
        encoded.add(
                HexFormat.ofDelimiter(" ").withPrefix("0x").formatHex(X86Encoder.encode(opcode, places, IMMEDIATE)));
    }

    /** The others are general registers or masks. */
    private static boolean isVector(Insn insn, int operand) {
        String first = "VPCMPU?.|.*_K|VPTESTMB|VPMOV.2M|VMOV[DQ]_OUT|VPEXTR.*";
        String second = "VPMOVM2.|VMOV[DQ](_IN)?|VPBROADCAST._.*";
        return !insn.name().matches(operand == 0 ? first : operand == 1 ? second : "VPINSR.*");
    }

    private static String text(Place place) {
        return switch (place) {
            case Register(int number) -> Integer.toString(number);
            case Memory(Register base, int displacement) ->
                "[" + base.number() + (displacement == 0 ? "" : displacement > 0 ? " + " : " - ")
                        + (displacement == 0 ? "" : Math.abs(displacement)) + "]";
        };
    }

    /** A line of assembly with only the numbers of its registers. */
    private static String withoutBanks(String line) {
        String[] parts = line.replaceFirst("#.*", "").strip().split("\\s+", 2);
        String operands = parts[1].replaceAll("\\w+ ptr ", "").replaceAll("\\b(?:[xyz]mm|k|r)(\\d+)d?\\b", "$1");
        for (String name : GENERAL) {
            operands = operands.replaceAll("\\b[re]" + name + "\\b", Integer.toString(GENERAL.indexOf(name)));
        }
        return parts[0] + " " + operands.replace(",", "");
    }
}
