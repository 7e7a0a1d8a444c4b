package dev.weft.targets.aarch64.isa;

import static dev.weft.lowering.ir.Type.F32;
import static dev.weft.lowering.ir.Type.F64;
import static dev.weft.lowering.ir.Type.I128;
import static dev.weft.lowering.ir.Type.I16;
import static dev.weft.lowering.ir.Type.I32;
import static dev.weft.lowering.ir.Type.I64;
import static dev.weft.lowering.ir.Type.I8;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Address;
import dev.weft.lowering.machine.Instruction.Form;
import dev.weft.targets.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every instruction in every arrangement, against LLVM's assembler. */
class EncoderTest {
    private static final Pattern ENCODING = Pattern.compile("encoding: \\[0x(..),0x(..),0x(..),0x(..)]");
    private static final int POINTER = 21;

    private static final List<Type> BYTES = List.of(I8);
    private static final List<Type> NARROW = List.of(I8, I16, I32);
    private static final List<Type> INTEGERS = List.of(I8, I16, I32, I64);
    private static final List<Type> FLOATS = List.of(F32, F64);

    private final List<String> assembly = new ArrayList<>();
    private final List<Integer> words = new ArrayList<>();
    private final Set<Neon> covered = EnumSet.noneOf(Neon.class);

    @Test
    void everyInstructionIsEncodedAsLlvmDoes(@TempDir Path directory) throws IOException {
        arithmetic();
        widthChanges();
        moves();
        cryptography();
        memory();
        sequences();
        assertThat(covered).containsExactly(Neon.values());

        Path source = Files.write(directory.resolve("all.s"), assembly);
        byte[] listing = Tools.run(
                "llvm-mc-22", "-triple=aarch64", "-mattr=+aes,+sha2,+dotprod", "-show-encoding", source.toString());
        List<String> expected = ENCODING.matcher(new String(listing, UTF_8))
                .results()
                .map(match -> match.group(4) + match.group(3) + match.group(2) + match.group(1))
                .toList();
        assertThat(words).hasSameSizeAs(assembly).hasSameSizeAs(expected);
        assertThat(IntStream.range(0, words.size())
                        .filter(i -> !expected.get(i).equals("%08x".formatted(words.get(i))))
                        .mapToObj(i -> "%s is %s, not %08x".formatted(assembly.get(i), expected.get(i), words.get(i))))
                .isEmpty();
    }

    @Test
    void registersThatTheInstructionCannotUseAreRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> compute(Neon.TBL.on(I8), 0, List.of(4, 6, 9), ""))
                .withMessageContaining("not consecutive");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> compute(Neon.FMLA.on(F32), 0, List.of(4, 17, 9), ""))
                .withMessageContaining("overwrite v17");
    }

    private void arithmetic() {
        each("ADD SUB SQADD SQSUB UQADD UQSUB CMEQ CMGT CMGE CMHI CMHS USHL SSHL", INTEGERS, 0, "D.T, N.T, M.T");
        each("SMIN SMAX UMIN UMAX URHADD UABD MUL MLA MLS", NARROW, 0, "D.T, N.T, M.T");
        each("NEG ABS", INTEGERS, 0, "D.T, N.T");
        each("CLZ", NARROW, 0, "D.T, N.T");
        each("AND BIC ORR ORN EOR", BYTES, 0, "D.T, N.T, M.T");
        each("MVN CNT RBIT", BYTES, 0, "D.T, N.T");
        for (Type lane : INTEGERS) {
            for (int count : List.of(1, lane.bits() - 1)) {
                each("SHL SLI USHR SSHR SRI USRA SSRA", List.of(lane), count, "D.T, N.T, #I");
            }
        }
        each("FADD FSUB FMUL FDIV FMLA FMLS FMIN FMAX FCMEQ FCMGT FCMGE", FLOATS, 0, "D.T, N.T, M.T");
        each("FNEG FABS FSQRT FRINTM FRINTP FRINTN FCVTZS SCVTF", FLOATS, 0, "D.T, N.T");
        each("SCVTF_FIXED", FLOATS, 15, "D.T, N.T, #I");
        each("SCVTF_FIXED", FLOATS, 32, "D.T, N.T, #I");
    }

    private void widthChanges() {
        each("USHLL SSHLL", NARROW, 0, "D.W, N.T, #I");
        each("USHLL SSHLL", NARROW, 7, "D.W, N.T, #I");
        each("UADDL SADDL USUBL SSUBL UMULL SMULL UMLAL SMLAL UMLSL SMLSL", NARROW, 0, "D.W, N.T, M.T");
        each("UADDW SADDW USUBW SSUBW", NARROW, 0, "D.W, N.W, M.T");
        each("XTN SQXTN SQXTUN", NARROW, 0, "D.T, N.W");
        each("SHRN", NARROW, 1, "D.T, N.W, #I");
        each("SHRN", NARROW, 8, "D.T, N.W, #I");
        each("FCVTL", List.of(F32), 0, "D.W, N.T");
        each("FCVTN", List.of(F32), 0, "D.T, N.W");
        each("UADDLP SADDLP UADALP SADALP", NARROW, 0, "D.P, N.T");
        each("UDOT SDOT", BYTES, 0, "D.Q, N.T, M.T");
        compute(Neon.UMAXV.on(I32), 0, List.of(30), "umaxv s17, v30.4s");
    }

    private void moves() {
        each("TRN1 TRN2 ZIP1 ZIP2 UZP1 UZP2", INTEGERS, 0, "D.T, N.T, M.T");
        each("REV16", BYTES, 0, "D.T, N.T");
        each("REV32", List.of(I8, I16), 0, "D.T, N.T");
        each("REV64", NARROW, 0, "D.T, N.T");
        compute(Neon.EXT.on(I8), 13, List.of(30, 9), "ext v17.16b, v30.16b, v9.16b, #13");
        for (Type lane : INTEGERS) {
            int last = 16 / lane.bytes() - 1;
            char size = letter(lane.bytes());
            String general = lane == I64 ? "x" : "w";
            each("DUP", List.of(lane), last, "D.T, N." + size + "[I]");
            each("DUP_GENERAL", List.of(lane), 0, "D.T, " + general + "R");
            compute(Neon.UMOV.on(lane).withQ(lane == I64), 0, List.of(30), "umov %s17, v30.%c[0]", general, size);
            compute(Neon.INS.on(lane), 16 * last + 1, List.of(17, 30), "ins v17.%c[%d], v30.%c[1]", size, last, size);
        }
        for (int count = 1; count <= 4; count++) {
            List<Integer> operands = new ArrayList<>(registers(count));
            operands.add(9);
            compute(Neon.TBL.on(I8), 0, operands, "tbl v17.16b, %s, v9.16b", list(count, "16b"));
            operands.addFirst(17);
            compute(Neon.TBX.on(I8), 0, operands, "tbx v17.16b, %s, v9.16b", list(count, "16b"));
        }
        compute(Neon.MOVI.on(I8), -91, List.of(), "movi v17.16b, #0xa5");
        compute(Neon.MOVI.on(I16), 0xa5, List.of(), "movi v17.8h, #0xa5");
        compute(Neon.MOVI.on(I16), (short) 0xa500, List.of(), "movi v17.8h, #0xa5, lsl #8");
        for (int shift = 0; shift < 32; shift += 8) {
            compute(Neon.MOVI.on(I32), 0xa5 << shift, List.of(), "movi v17.4s, #0xa5, lsl #%d", shift);
        }
    }

    private void cryptography() {
        compute(Neon.PMULL.on(I64), 0, List.of(30, 9), "pmull v17.1q, v30.1d, v9.1d");
        compute(Neon.PMULL.on(I64).withQ(true), 0, List.of(30, 9), "pmull2 v17.1q, v30.2d, v9.2d");
        compute(Neon.AESE.on(I8), 0, List.of(17, 9), "aese v17.16b, v9.16b");
        compute(Neon.AESD.on(I8), 0, List.of(17, 9), "aesd v17.16b, v9.16b");
        compute(Neon.AESMC.on(I8), 0, List.of(9), "aesmc v17.16b, v9.16b");
        compute(Neon.AESIMC.on(I8), 0, List.of(9), "aesimc v17.16b, v9.16b");
        compute(Neon.AESE_AESMC.on(I8), 0, List.of(17, 9), "aese v17.16b, v9.16b; aesmc v17.16b, v17.16b");
        compute(Neon.AESD_AESIMC.on(I8), 0, List.of(17, 9), "aesd v17.16b, v9.16b; aesimc v17.16b, v17.16b");
        for (Neon op : List.of(Neon.SHA1C, Neon.SHA1P, Neon.SHA1M)) {
            compute(op.on(I8), 0, List.of(17, 30, 9), "%s q17, s30, v9.4s", op);
        }
        compute(Neon.SHA1H.on(I8), 0, List.of(9), "sha1h s17, s9");
        compute(Neon.SHA1SU0.on(I8), 0, List.of(17, 30, 9), "sha1su0 v17.4s, v30.4s, v9.4s");
        compute(Neon.SHA1SU1.on(I8), 0, List.of(17, 9), "sha1su1 v17.4s, v9.4s");
        compute(Neon.SHA256H.on(I8), 0, List.of(17, 30, 9), "sha256h q17, q30, v9.4s");
        compute(Neon.SHA256H2.on(I8), 0, List.of(17, 30, 9), "sha256h2 q17, q30, v9.4s");
        compute(Neon.SHA256SU0.on(I8), 0, List.of(17, 9), "sha256su0 v17.4s, v9.4s");
        compute(Neon.SHA256SU1.on(I8), 0, List.of(17, 30, 9), "sha256su1 v17.4s, v30.4s, v9.4s");
    }

    private void memory() {
        for (Type size : List.of(I8, I16, I32, I64, I128)) {
            for (int offset : List.of(0, 48, 4080, -256, 255, -1)) {
                String operands = " %c28, [x21, #%d]".formatted(letter(size.bytes()), offset);
                access(Neon.LDR.on(size), offset, registers(1), "ldr" + operands);
                access(Neon.STR.on(size), offset, registers(1), "str" + operands);
            }
        }
        access(Neon.LDP.on(I128), -1024, List.of(30, 9), "ldp q30, q9, [x21, #-1024]");
        access(Neon.STP.on(I128), 1008, List.of(30, 9), "stp q30, q9, [x21, #1008]");
        for (Neon op : EnumSet.range(Neon.LD2, Neon.ST4)) {
            int count = op.name().charAt(2) - '0';
            for (Type lane : INTEGERS) {
                String text = "%s %s, [x21]".formatted(op, list(count, arrangement(lane.bytes(), 16)));
                access(op.on(lane), 0, registers(count), text);
            }
        }
    }

    private void sequences() {
        compute(Neon.FMLA.on(F32), 0, List.of(3, 30, 9), "mov v17.16b, v3.16b; fmla v17.4s, v30.4s, v9.4s");
        compute(Neon.UMLAL.on(I8), 0, List.of(3, 30, 9), "mov v17.16b, v3.16b; umlal v17.8h, v30.8b, v9.8b");
        compute(Neon.BSL.on(I8), 0, List.of(17, 30, 9), "bsl v17.16b, v30.16b, v9.16b");
        compute(Neon.BSL.on(I8), 0, List.of(3, 17, 9), "bif v17.16b, v9.16b, v3.16b");
        compute(Neon.BSL.on(I8), 0, List.of(3, 30, 17), "bit v17.16b, v30.16b, v3.16b");
        compute(Neon.BSL.on(I8), 0, List.of(3, 30, 9), "mov v17.16b, v3.16b; bsl v17.16b, v30.16b, v9.16b");
        access(Neon.LDR.on(I128), 257, List.of(9), "add x8, x21, #257; ldr q9, [x8]");
        access(Neon.STP.on(I128), -1040, List.of(9, 3), "sub x8, x21, #1040; stp q9, q3, [x8]");
        access(Neon.LD2.on(I8), 32, registers(2), "add x8, x21, #32; ld2 {v28.16b, v29.16b}, [x8]");
        access(
                Neon.LDR.on(I8),
                -0x12345,
                List.of(9),
                "movz w8, #0xdcbb; movk w8, #0xfffe, lsl #16; add x8, x21, w8, sxtw; ldr b9, [x8]");
        check(Neon.ST1_IF.on(I32), 0b1001, new Address(0, 0), List.of(), List.of(30, 5), """
                sub x9, sp, #16; tst x5, #1; csel x8, x21, x9, ne; st1 {v30.s}[0], [x8]; \
                add x8, x21, #12; tst x5, #1 << 48; csel x8, x8, x9, ne; st1 {v30.s}[3], [x8]""");
        check(Neon.ST1_IF.on(I64), 0b10, new Address(0, 16), List.of(), List.of(30, 5), """
                sub x9, sp, #16; add x8, x21, #24; tst x5, #1 << 32; csel x8, x8, x9, ne; st1 {v30.d}[1], [x8]""");
        for (Type lane : List.of(I8, I16, I32, I64)) {
            String each =
                    "; sub x8, sp, #16; tst x5, #1 << %d; csel x8, x9, x8, ne; st1 {v30.%c}[%d], [x8], #%d; csel x9, x8, x9, ne";
            char suffix = "bhsd".charAt(Integer.numberOfTrailingZeros(lane.bytes()));
            String lanes = IntStream.range(0, 16 / lane.bytes())
                    .mapToObj(i -> each.formatted(4 * i * lane.bytes(), suffix, i, lane.bytes()))
                    .collect(Collectors.joining());
            check(Neon.ST1_NEXT.on(lane), 0, new Address(0, 0), List.of(), List.of(30, 5), "add x9, x21, #0" + lanes);
        }
    }

    /**
     * Checks both values of the Q bit. In the syntax D, N and M are registers, R is the number of N, I is the
     * immediate, and T is the arrangement. W has full width and lanes twice as wide; P and Q sum two and four lanes.
     */
    private void each(String names, List<Type> lanes, int immediate, String syntax) {
        for (String name : names.split(" ", -1)) {
            for (Type lane : lanes) {
                for (int size : lane.bytes() == 8 ? List.of(16) : List.of(8, 16)) {
                    NeonOpcode opcode = Neon.valueOf(name).on(lane).withQ(size == 16);
                    List<Integer> operands = new ArrayList<>(opcode.isTied() ? List.of(17, 30) : List.of(30));
                    if (syntax.contains("M")) {
                        operands.add(9);
                    }
                    String text = syntax.replace("D", "v17")
                            .replace("N", "v30")
                            .replace("R", "30")
                            .replace("M", "v9")
                            .replace("I", Integer.toString(immediate))
                            .replace("T", arrangement(lane.bytes(), size))
                            .replace("W", arrangement(2 * lane.bytes(), 16))
                            .replace("P", arrangement(2 * lane.bytes(), size))
                            .replace("Q", arrangement(4, size));
                    compute(opcode, immediate, operands, "%s %s", opcode.mnemonic(), text);
                }
            }
        }
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private void compute(NeonOpcode opcode, int immediate, List<Integer> operands, String text, Object... parts) {
        check(opcode, immediate, new Address(0, 0), List.of(17), operands, text.formatted(parts));
    }

    private void access(NeonOpcode opcode, int offset, List<Integer> data, String text) {
        boolean loads = opcode.op().work == Work.LOAD;
        check(opcode, 0, new Address(0, offset), loads ? data : List.of(), loads ? List.of() : data, text);
    }

    private void check(
            NeonOpcode opcode, int immediate, Address at, List<Integer> outputs, List<Integer> operands, String text) {
        new Encoder(words::add)
                .encode(new Form(opcode, List.of(), List.of(), at, immediate, null), outputs, operands, POINTER);
        assembly.addAll(List.of(text.split("; ", -1)));
        covered.add(opcode.op());
    }

    private static List<Integer> registers(int count) {
        return IntStream.range(28, 28 + count).boxed().toList();
    }

    private static String list(int count, String arrangement) {
        return registers(count).stream().map(r -> "v" + r + "." + arrangement).collect(joining(", ", "{", "}"));
    }

    private static String arrangement(int laneBytes, int registerBytes) {
        return registerBytes / laneBytes + "" + letter(laneBytes);
    }

    private static char letter(int bytes) {
        return "bhsdq".charAt(Integer.numberOfTrailingZeros(bytes));
    }
}
