package dev.weft.targets.x86;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.junit.jupiter.api.Assumptions.abort;

import dev.weft.lowering.ir.Graph;
import dev.weft.lowering.ir.Space;
import dev.weft.lowering.ir.Stream;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Address;
import dev.weft.lowering.machine.Instruction;
import dev.weft.lowering.machine.Instruction.Form;
import dev.weft.lowering.machine.Kernel;
import dev.weft.lowering.machine.Shape;
import dev.weft.targets.Tools;
import dev.weft.targets.x86.isa.Insn;
import dev.weft.targets.x86.isa.MappedMemory;
import dev.weft.targets.x86.isa.Operands;
import dev.weft.targets.x86.isa.X86Encoder;
import dev.weft.targets.x86.isa.X86Encoder.Memory;
import dev.weft.targets.x86.isa.X86Encoder.Place;
import dev.weft.targets.x86.isa.X86Encoder.Register;
import dev.weft.targets.x86.isa.X86Opcode;
import dev.weft.targets.x86.isa.X86Opcode.Masking;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** The oracle is the decoder that this JVM's signal handler calls. It runs nothing, so it needs no AVX-512. */
@EnabledOnOs(value = OS.LINUX, architectures = "amd64")
class MappedMemoryTest {
    private static final String DECODER = "_ZN9Assembler23locate_next_instructionEPh";
    private static final String EXPORTED = "JNI_CreateJavaVM";

    @Test
    void hotSpotFindsTheEndOfEveryMove() throws Throwable {
        MethodHandle decoder = decoder();
        for (Insn insn : MappedMemory.MOVES) {
            for (X86Opcode opcode : formsOf(insn)) {
                for (int base = 0; base < 16; base++) {
                    for (int displacement : new int[] {0, 1, 64, -8192, 100_000}) {
                        byte[] code = encode(opcode, new Memory(new Register(base), displacement));
                        assertThat(length(decoder, code)).as("%s", opcode).isEqualTo(code.length);
                    }
                }
            }
        }
    }

    /** If this fails, HotSpot has mended its decoder or the oracle has gone blind. */
    @Test
    void hotSpotMissesTheEndOfOtherInstructions() throws Throwable {
        MethodHandle decoder = decoder();
        for (Insn insn : List.of(Insn.VPCLMULQDQ, Insn.VPMOVSXBQ)) {
            byte[] code = encode(X86Opcode.of(insn, 64, Masking.NONE), new Memory(new Register(1), 0));
            assertThat(length(decoder, code)).as("%s", insn).isNotEqualTo(code.length);
        }
    }

    @Test
    void aKernelThatComputesFromRawMemoryIsRefused() {
        Graph graph = new Graph();
        Stream raw = new Stream(Space.RAW, graph.constant(Type.REF, 0), graph.constant(Type.I64, 0), 1, 1);
        Form widen = Form.of(X86Opcode.of(Insn.VPMOVZXBD, 32, Masking.NONE), new Shape.Vector(32));
        Kernel kernel =
                new Kernel(List.of(raw), List.of(new Instruction(widen.at(new Address(0, 0)))), List.of(), List.of());
        assertThatIllegalStateException()
                .isThrownBy(() -> MappedMemory.verified(kernel))
                .withMessageContaining("vpmovzxbd");
    }

    /** Only the moves of whole lanes are ever masked. */
    private static List<X86Opcode> formsOf(Insn insn) {
        List<X86Opcode> forms = new ArrayList<>();
        for (int size = 16; size <= (insn.encoding.has("vex") ? 32 : 64); size *= 2) {
            forms.add(X86Opcode.of(insn, size, Masking.NONE));
            if (insn.name().startsWith("VMOVDQU")) {
                forms.add(X86Opcode.of(insn, size, insn.operands == Operands.MR ? Masking.PLAIN : Masking.ZERO));
            }
        }
        return forms;
    }

    private static byte[] encode(X86Opcode opcode, Memory memory) {
        List<Place> places = new ArrayList<>(Collections.nCopies(4, new Register(1)));
        places.set(opcode.addressPlace(), memory);
        return X86Encoder.encode(opcode, places, 1);
    }

    private static long length(MethodHandle decoder, byte[] code) throws Throwable {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment start = arena.allocateFrom(JAVA_BYTE, code);
            return ((MemorySegment) decoder.invokeExact(start)).address() - start.address();
        }
    }

    /** The library does not export it, but its symbol table says how far it is from a function that is exported. */
    @SuppressWarnings("restricted")
    private static MethodHandle decoder() {
        Path library = Path.of(System.getProperty("java.home"), "lib", "server", "libjvm.so");
        String symbols = new String(Tools.run("llvm-nm-22", "--defined-only", library.toString()), UTF_8);
        long distance = offset(symbols, DECODER) - offset(symbols, EXPORTED);
        MemorySegment exported =
                SymbolLookup.libraryLookup(library, Arena.global()).findOrThrow(EXPORTED);
        return Linker.nativeLinker()
                .downcallHandle(
                        MemorySegment.ofAddress(exported.address() + distance),
                        FunctionDescriptor.of(ADDRESS, ADDRESS));
    }

    private static long offset(String symbols, String name) {
        return symbols.lines()
                .filter(line -> line.endsWith(" " + name))
                .map(line -> Long.parseLong(line.substring(0, line.indexOf(' ')), 16))
                .findFirst()
                .orElseGet(() -> abort("this libjvm.so has no symbol table"));
    }
}
