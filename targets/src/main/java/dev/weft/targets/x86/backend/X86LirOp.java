package dev.weft.targets.x86.backend;

import static jdk.graal.compiler.lir.LIRInstruction.OperandFlag.HINT;
import static jdk.graal.compiler.lir.LIRInstruction.OperandFlag.ILLEGAL;
import static jdk.graal.compiler.lir.LIRInstruction.OperandFlag.REG;
import static jdk.graal.compiler.lir.LIRInstruction.OperandFlag.STACK;

import dev.weft.lowering.machine.Address;
import dev.weft.lowering.machine.Bytes;
import dev.weft.lowering.machine.Instruction;
import dev.weft.lowering.machine.Shape;
import dev.weft.targets.graal.PooledConstant;
import dev.weft.targets.shuffle.Pattern;
import dev.weft.targets.x86.isa.Insn;
import dev.weft.targets.x86.isa.X86Encoder;
import dev.weft.targets.x86.isa.X86Encoder.Place;
import dev.weft.targets.x86.isa.X86Opcode;
import dev.weft.targets.x86.isa.X86Opcode.Masking;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import jdk.graal.compiler.asm.amd64.AMD64Address;
import jdk.graal.compiler.asm.amd64.AMD64Assembler.VexMoveOp;
import jdk.graal.compiler.asm.amd64.AMD64MacroAssembler;
import jdk.graal.compiler.asm.amd64.AVXKind.AVXSize;
import jdk.graal.compiler.lir.LIRInstructionClass;
import jdk.graal.compiler.lir.amd64.AMD64LIRInstruction;
import jdk.graal.compiler.lir.asm.CompilationResultBuilder;
import jdk.vm.ci.code.ValueUtil;
import jdk.vm.ci.meta.Value;
import org.jspecify.annotations.Nullable;

/** Any of Weft's x86 instructions, as Graal's register allocator sees it. */
public final class X86LirOp extends AMD64LIRInstruction {
    public static final LIRInstructionClass<X86LirOp> TYPE = LIRInstructionClass.create(X86LirOp.class);

    @Def({REG, HINT, ILLEGAL})
    private Value result;

    /** First among the inputs, so that the result's register is hinted at by it. */
    @Use({REG, STACK, ILLEGAL})
    private Value tied = Value.ILLEGAL;

    /** The operand that may stay in its spill slot, unless it must outlive a tied one. */
    @Use({REG, STACK, ILLEGAL})
    private Value spillable = Value.ILLEGAL;

    @Use({REG, ILLEGAL})
    private Value[] used;

    /** A tied operand is copied to the result first, which must not overwrite the others. */
    @Alive({REG, ILLEGAL})
    private Value[] alive;

    @Alive({REG, STACK, ILLEGAL})
    private Value aliveSpillable = Value.ILLEGAL;

    @Use({REG, ILLEGAL})
    private Value pointer;

    private final Instruction instruction;

    public X86LirOp(Instruction instruction, Value result, List<Value> operands, @Nullable Value pointer) {
        super(TYPE);
        this.instruction = instruction;
        this.result = result;
        this.pointer = pointer == null ? Value.ILLEGAL : pointer;
        boolean isTied = opcode().isTied();
        Value[] inRegisters = operands.toArray(Value[]::new);
        if (isTied) {
            tied = operands.getFirst();
            Arrays.setAll(inRegisters, i -> isInResult(i) ? Value.ILLEGAL : operands.get(i));
        }
        int memory = opcode().memoryOperand();
        if (pointer == null
                && memory >= 0
                && memory < operands.size()
                && !isInResult(memory)
                && instruction.operands().get(memory).shape() instanceof Shape.Vector(int bytes)
                && bytes >= opcode().memoryBytes()) {
            spillable = isTied ? Value.ILLEGAL : operands.get(memory);
            aliveSpillable = isTied ? operands.get(memory) : Value.ILLEGAL;
            inRegisters[memory] = Value.ILLEGAL;
        }
        this.used = isTied ? new Value[0] : inRegisters;
        this.alive = isTied ? inRegisters : new Value[0];
    }

    @Override
    public void emitCode(CompilationResultBuilder crb, AMD64MacroAssembler masm) {
        Bytes data = instruction.data();
        if (data != null) {
            AMD64Address address = (AMD64Address) new PooledConstant(data).reference(crb);
            VexMoveOp load = data.size() == 64 ? VexMoveOp.EVMOVDQU32 : VexMoveOp.VMOVDQU32;
            AVXSize size = data.size() == 64 ? AVXSize.ZMM : data.size() == 32 ? AVXSize.YMM : AVXSize.XMM;
            load.emit(masm, size, ValueUtil.asRegister(result), address);
            return;
        }
        if (opcode().isTied() && !place(crb, tied).equals(place(crb, result))) {
            X86Opcode move = X86Opcode.of(Insn.VMOVDQU, opcode().size(), Masking.NONE);
            emit(masm, move, List.of(place(crb, result), place(crb, tied)), 0);
        }
        emit(masm, opcode(), places(crb), (int) instruction.immediate());
    }

    /** So that the method ends in {@code vzeroupper}: SSE code in native libraries is slow without it. */
    @Override
    public boolean needsClearUpperVectorRegisters() {
        return opcode().size() > Pattern.BLOCK;
    }

    boolean reachesUpperRegisters() {
        return opcode().hasEvexForm();
    }

    /** A repeat of the tied operand is read from the result's register, so that it need not outlive the instruction. */
    private boolean isInResult(int operand) {
        return opcode().isTied()
                && instruction
                        .operands()
                        .get(operand)
                        .equals(instruction.operands().getFirst());
    }

    private List<Place> places(CompilationResultBuilder crb) {
        List<Place> places = new ArrayList<>();
        if (!instruction.isStore()) {
            places.add(place(crb, result));
        }
        boolean isTied = opcode().isTied();
        Value[] operands = isTied ? alive : used;
        for (int i = isTied ? 1 : 0; i < operands.length; i++) {
            Value otherwise = isInResult(i) ? result : isTied ? aliveSpillable : spillable;
            places.add(place(crb, ValueUtil.isLegal(operands[i]) ? operands[i] : otherwise));
        }
        Address address = instruction.address();
        if (address != null) {
            places.add(opcode().addressPlace(), new X86Encoder.Memory(register(pointer), address.offset()));
        }
        return places;
    }

    static void emit(AMD64MacroAssembler masm, X86Opcode opcode, List<Place> places, int immediate) {
        for (byte b : X86Encoder.encode(opcode, places, immediate)) {
            masm.emitByte(b & 0xFF);
        }
    }

    private X86Opcode opcode() {
        return (X86Opcode) instruction.opcode();
    }

    private static Place place(CompilationResultBuilder crb, Value value) {
        if (ValueUtil.isRegister(value)) {
            return register(value);
        }
        AMD64Address slot = (AMD64Address) crb.asAddress(value);
        return new X86Encoder.Memory(new X86Encoder.Register(slot.getBase().encoding), slot.getDisplacement());
    }

    static X86Encoder.Register register(Value value) {
        return new X86Encoder.Register(ValueUtil.asRegister(value).encoding);
    }
}
