package dev.weft.targets.x86;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.weft.lowering.machine.Instruction;
import dev.weft.lowering.machine.Shape;
import dev.weft.lowering.machine.Value;
import dev.weft.targets.x86.isa.Insn;
import dev.weft.targets.x86.isa.X86Encoder;
import dev.weft.targets.x86.isa.X86Encoder.Memory;
import dev.weft.targets.x86.isa.X86Encoder.Place;
import dev.weft.targets.x86.isa.X86Encoder.Register;
import dev.weft.targets.x86.isa.X86Opcode;
import dev.weft.targets.x86.isa.X86Opcode.Masking;
import java.io.ByteArrayOutputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/** Runs straight-line instructions on this CPU, with every value kept in memory between them. */
@SuppressWarnings("restricted")
final class NativeRun {
    private static final int SLOT = 64;
    private static final int CODE_BYTES = 1 << 20;
    private static final Register SLOTS = new Register(7);
    private static final Register STREAM = new Register(6);
    private static final MemorySegment CODE = executableMemory();
    private static final MethodHandle CALL =
            Linker.nativeLinker().downcallHandle(CODE, FunctionDescriptor.ofVoid(ADDRESS, ADDRESS));

    private final ByteArrayOutputStream code = new ByteArrayOutputStream();
    private final Map<Value, Integer> slots = new HashMap<>();
    private final MemorySegment values;

    private NativeRun(MemorySegment values) {
        this.values = values;
    }

    /** The bytes of one stream afterwards. The only scalars may be I64 constants. */
    static byte[] run(List<Instruction> instructions, byte[] stream) throws Throwable {
        try (Arena arena = Arena.ofConfined()) {
            NativeRun run = new NativeRun(arena.allocate(2L * SLOT * instructions.size()));
            instructions.forEach(run::add);
            run.code.writeBytes(HexFormat.of().parseHex("c5f877c3")); // vzeroupper; ret
            CODE.copyFrom(MemorySegment.ofArray(run.code.toByteArray()));
            MemorySegment memory = arena.allocateFrom(JAVA_BYTE, stream);
            CALL.invokeExact(run.values, memory);
            return memory.toArray(JAVA_BYTE);
        }
    }

    private void add(Instruction instruction) {
        X86Opcode opcode = (X86Opcode) instruction.opcode();
        if (instruction.data() != null) {
            values.asSlice(slot(instruction.output(0)))
                    .copyFrom(MemorySegment.ofArray(instruction.data().toArray()));
            return;
        }
        List<Place> places = new ArrayList<>();
        int next = 1;
        if (!instruction.isStore() && !opcode.isTied()) {
            places.add(new Register(next++));
        }
        for (Value operand : instruction.operands()) {
            if (operand instanceof Value.Scalar scalar) {
                values.set(JAVA_LONG, slot(operand), scalar.node().immediate());
            }
            move(operand, next, true);
            places.add(new Register(next++));
        }
        if (instruction.address() != null) {
            places.add(
                    opcode.addressPlace(),
                    new Memory(STREAM, instruction.address().offset()));
        }
        code.writeBytes(X86Encoder.encode(opcode, places, (int) instruction.immediate()));
        if (!instruction.isStore()) {
            move(instruction.output(0), 1, false);
        }
    }

    private void move(Value value, int register, boolean load) {
        int offset = slot(value);
        if (value.shape() instanceof Shape.Vector(int bytes)) {
            List<Place> places = List.of(new Register(register), new Memory(SLOTS, offset));
            X86Opcode move = X86Opcode.of(load ? Insn.VMOVDQU : Insn.VMOVDQU_OUT, bytes, Masking.NONE);
            code.writeBytes(X86Encoder.encode(move, load ? places : places.reversed(), 0));
            return;
        }
        String kmovq = load ? "c4e1f890" : "c4e1f891";
        code.writeBytes(HexFormat.of().parseHex(value.shape() instanceof Shape.Mask ? kmovq : "488b"));
        code.write(0b10 << 6 | register << 3 | SLOTS.number());
        for (int i = 0; i < Integer.BYTES; i++) {
            code.write(offset >> (8 * i));
        }
    }

    private int slot(Value value) {
        return slots.computeIfAbsent(value, _ -> SLOT * slots.size());
    }

    private static MemorySegment executableMemory() {
        Linker linker = Linker.nativeLinker();
        MethodHandle mmap = linker.downcallHandle(
                linker.defaultLookup().findOrThrow("mmap"),
                FunctionDescriptor.of(ADDRESS, JAVA_LONG, JAVA_LONG, JAVA_INT, JAVA_INT, JAVA_INT, JAVA_LONG));
        int readWriteExecute = 7;
        int privateAnonymous = 0x22;
        try {
            return ((MemorySegment) mmap.invokeExact(0L, (long) CODE_BYTES, readWriteExecute, privateAnonymous, -1, 0L))
                    .reinterpret(CODE_BYTES);
        } catch (Throwable e) {
            throw new IllegalStateException("mmap failed", e);
        }
    }
}
