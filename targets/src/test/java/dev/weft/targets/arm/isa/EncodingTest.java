package dev.weft.targets.arm.isa;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.targets.arm.isa.Format.Slot;
import dev.weft.targets.arm.isa.Insn.Predication;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Has LLVM's assembler encode the text of every row of every table, at every size, and compares the bytes. */
class EncodingTest {
    private static final int SAMPLES = 24;
    private static final List<Condition> SIGNED =
            List.of(Condition.EQ, Condition.NE, Condition.GE, Condition.LT, Condition.GT, Condition.LE);

    private final Random random = new Random(7);

    @TempDir
    Path scratch;

    @Test
    void armv7WithNeon() throws IOException {
        List<Insn> code = new ArrayList<>();
        Stream.<Encoding[]>of(Core.values(), Vfp.values(), Simd.values(), Neon.values())
                .flatMap(Arrays::stream)
                .forEach(encoding -> addSamples(encoding, 16, code));
        assertSameBytes(Llvm.NEON, code);
    }

    @Test
    void armv81mWithMve() throws IOException {
        List<Insn> code = new ArrayList<>();
        Stream.<Encoding[]>of(Core.values(), Vfp.values(), Simd.values(), Mve.values())
                .flatMap(Arrays::stream)
                .forEach(encoding -> addSamples(encoding, 8, code));
        assertSameBytes(Llvm.MVE, code);
    }

    @Test
    void allFifteenBlockMasks() throws IOException {
        Map<String, Integer> published = Map.ofEntries(
                Map.entry("t", 8),
                Map.entry("tt", 4),
                Map.entry("te", 12),
                Map.entry("ttt", 2),
                Map.entry("tte", 6),
                Map.entry("tee", 10),
                Map.entry("tet", 14),
                Map.entry("tttt", 1),
                Map.entry("ttte", 3),
                Map.entry("ttee", 5),
                Map.entry("ttet", 7),
                Map.entry("teee", 9),
                Map.entry("teet", 11),
                Map.entry("tett", 13),
                Map.entry("tete", 15));
        List<Insn> code = new ArrayList<>();
        published.forEach((shape, mask) -> {
            assertThat(VptMask.of(shape)).as(shape).isEqualTo(mask);
            for (Mve head : List.of(Mve.VPST, Mve.VPT, Mve.VPT_R, Mve.VPT_F, Mve.VPT_F_R)) {
                Insn insn = sample(head, 4, 8).with(mask);
                assertThat(insn.mnemonic()).matches("vps?" + shape + "(\\..*)?");
                addWithBlock(insn, code);
            }
        });
        assertSameBytes(Llvm.MVE, code);
    }

    private void assertSameBytes(Llvm llvm, List<Insn> code) throws IOException {
        byte[] expected = llvm.assemble(code.stream().map(Insn::toString).toList(), scratch);
        List<String> wrong = new ArrayList<>();
        int at = 0;
        for (Insn insn : code) {
            int bits = 0;
            for (int end = at + insn.length(); at < end; at += 2) {
                bits = bits << 16 | (expected[at] & 255) | (expected[at + 1] & 255) << 8;
            }
            if (bits != insn.bits()) {
                wrong.add("%s is %08x, not %08x".formatted(insn, bits, insn.bits()));
            }
        }
        assertThat(wrong).isEmpty();
        assertThat(expected).hasSize(at);
    }

    private void addSamples(Encoding encoding, int vectors, List<Insn> code) {
        for (int size : encoding.format().sizes()) {
            boolean neonOnly = encoding instanceof Simd && size == 8 && encoding != Simd.VMOV_IMM;
            for (int i = 0; i < SAMPLES && encoding != Core.IT && !(neonOnly && vectors == 8); i++) {
                addWithBlock(sample(encoding, size, vectors), code);
            }
        }
    }

    /** Adds an instruction with those that must come before or after it. */
    private void addWithBlock(Insn insn, List<Insn> code) {
        if (insn.needsIt()) {
            code.add(Core.IT.of().when(insn.condition()));
        }
        code.add(insn);
        if (insn.encoding().format().immediate() == Immediate.VPT_MASK) {
            for (char letter : VptMask.letters((int) insn.immediate()).toCharArray()) {
                code.add(sample(Simd.VADD, 2, 8).predicated(letter == 't' ? Predication.THEN : Predication.ELSE));
            }
        }
    }

    private Insn sample(Encoding encoding, int size, int vectors) {
        Insn insn = encoding.on(size).withOperands(operands(encoding, size, vectors));
        Insn candidate;
        do {
            long value = immediate(encoding, size);
            candidate = insn.accessesMemory() && random.nextBoolean() ? insn.advancing(value) : insn.with(value);
        } while (!candidate.fits());
        return candidate.when(condition(encoding));
    }

    private long immediate(Encoding encoding, int size) {
        return switch (encoding.format().immediate()) {
            case NONE, BASE -> 0;
            case LANE_SHIFT_LEFT -> encoding.format().syntax().contains("$") ? random.nextInt(64) : 0;
            case MODIFIED ->
                Integer.toUnsignedLong(
                        random.nextBoolean()
                                ? Integer.rotateLeft(1 + random.nextInt(255), random.nextInt(32))
                                : (1 + random.nextInt(255)) * pick(List.of(0x00010001, 0x01000100, 0x01010101)));
            case SPLAT ->
                size == 8
                        ? (random.nextLong() & 0x0101010101010101L) * 255
                        : (1L + random.nextInt(254)) << (8 * random.nextInt(size));
            case NEON_BASE, MVE_BASE -> random.nextInt(65);
            default -> random.nextInt() >> (9 + random.nextInt(23));
        };
    }

    private Condition condition(Encoding encoding) {
        String syntax = encoding.format().syntax();
        if (encoding instanceof Mve && syntax.contains("?")) {
            boolean integer = encoding.format().sizes().size() > 1;
            return pick(integer && random.nextInt(4) == 0 ? List.of(Condition.CS, Condition.HI) : SIGNED);
        }
        boolean conditional = encoding == Core.B_IF || encoding == Core.MOV || encoding == Core.STRB;
        return conditional ? pick(List.of(Condition.values()).subList(0, 12)) : Condition.ALWAYS;
    }

    /** Different registers, since some instructions forbid a repeat. */
    private List<Operand> operands(Encoding encoding, int size, int vectors) {
        List<Operand> operands = new ArrayList<>();
        List<Slot> slots = encoding.format().slots();
        long followers =
                slots.stream().filter(slot -> slot.field().followsPrevious()).count();
        for (Slot slot : slots) {
            Field field = slot.field();
            if (field.followsPrevious()) {
                Operand previous = operands.getLast();
                operands.add(Register.vector(previous.register().number() + 1).part(previous.part()));
            } else if (field == Field.P || field == Field.Lr) {
                operands.add(field == Field.P ? Register.P0 : Register.LR);
            } else {
                int count = field.bank() == Register.Bank.CORE ? 13 : vectors - (int) followers;
                List<Register> free = new ArrayList<>(IntStream.range(0, count)
                        .filter(number -> (field.allowed(size) >> number & 1) != 0)
                        .mapToObj(number -> new Register(field.bank(), number))
                        .filter(register ->
                                operands.stream().noneMatch(o -> o.register().equals(register)))
                        .toList());
                Collections.shuffle(free, random);
                operands.add(free.getFirst().part(random.nextInt(field.parts(size))));
            }
        }
        return operands;
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
