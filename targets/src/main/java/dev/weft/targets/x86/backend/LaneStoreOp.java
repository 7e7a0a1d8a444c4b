package dev.weft.targets.x86.backend;

import static dev.weft.targets.shuffle.Pattern.BLOCK;
import static jdk.graal.compiler.lir.LIRInstruction.OperandFlag.ILLEGAL;
import static jdk.graal.compiler.lir.LIRInstruction.OperandFlag.REG;
import static jdk.vm.ci.code.ValueUtil.asRegister;

import dev.weft.targets.x86.isa.Insn;
import dev.weft.targets.x86.isa.LaneStore;
import dev.weft.targets.x86.isa.X86Encoder;
import dev.weft.targets.x86.isa.X86Opcode;
import dev.weft.targets.x86.isa.X86Opcode.Masking;
import java.util.List;
import jdk.graal.compiler.asm.Label;
import jdk.graal.compiler.asm.amd64.AMD64Address;
import jdk.graal.compiler.asm.amd64.AMD64Assembler.ConditionFlag;
import jdk.graal.compiler.asm.amd64.AMD64MacroAssembler;
import jdk.graal.compiler.core.common.LIRKind;
import jdk.graal.compiler.lir.LIRInstructionClass;
import jdk.graal.compiler.lir.amd64.AMD64LIRInstruction;
import jdk.graal.compiler.lir.asm.CompilationResultBuilder;
import jdk.graal.compiler.lir.gen.LIRGeneratorTool;
import jdk.vm.ci.amd64.AMD64;
import jdk.vm.ci.amd64.AMD64Kind;
import jdk.vm.ci.meta.Value;

/** A {@link LaneStore} in LIR. */
public final class LaneStoreOp extends AMD64LIRInstruction {
    private static final LIRInstructionClass<LaneStoreOp> TYPE = LIRInstructionClass.create(LaneStoreOp.class);

    @Alive(REG)
    private Value bits;

    @Alive(REG)
    private Value pointer;

    @Use(REG)
    private Value[] blocks;

    @Temp(REG)
    private Value destination;

    /** Of a store that packs: where the next active lane goes. */
    @Temp({REG, ILLEGAL})
    private Value cursor;

    private final LaneStore store;
    private final int offset;

    private LaneStoreOp(
            LaneStore store, List<Value> operands, Value pointer, int offset, Value destination, Value cursor) {
        super(TYPE);
        this.store = store;
        this.bits = operands.getFirst();
        this.blocks = operands.stream().skip(1).toArray(Value[]::new);
        this.pointer = pointer;
        this.offset = offset;
        this.destination = destination;
        this.cursor = cursor;
    }

    public static void emit(LIRGeneratorTool lir, LaneStore store, List<Value> operands, Value pointer, int offset) {
        Value destination = lir.newVariable(LIRKind.unknownReference(AMD64Kind.QWORD));
        Value cursor = store.packs() ? lir.newVariable(destination.getValueKind()) : Value.ILLEGAL;
        lir.append(new LaneStoreOp(store, operands, lir.asAllocatable(pointer), offset, destination, cursor));
    }

    @Override
    public void emitCode(CompilationResultBuilder crb, AMD64MacroAssembler masm) {
        if (store.packs()) {
            pack(masm);
            return;
        }
        Label full = new Label();
        Label done = new Label();
        masm.cmplAndJcc(asRegister(bits), -1 >>> -store.size(), ConditionFlag.Equal, full, false);
        masm.testlAndJcc(asRegister(bits), asRegister(bits), ConditionFlag.Zero, done, false);
        for (int at = 0; at < store.size(); at += store.laneBytes()) {
            storeLane(masm, pointer, at);
        }
        masm.jmp(done);
        masm.bind(full);
        write(masm, Insn.storeOfLane(store.size(), 0), pointer, 0, 0);
        masm.bind(done);
    }

    private void pack(AMD64MacroAssembler masm) {
        masm.movq(asRegister(cursor), asRegister(pointer));
        for (int at = 0; at < store.size(); at += store.laneBytes()) {
            storeLane(masm, cursor, at);
            masm.leaq(asRegister(destination), new AMD64Address(asRegister(cursor), store.laneBytes()));
            masm.cmovq(ConditionFlag.NotZero, asRegister(cursor), asRegister(destination));
        }
    }

    /** An inactive lane goes below the stack. The flags then say whether it was active. */
    private void storeLane(AMD64MacroAssembler masm, Value base, int at) {
        masm.leaq(asRegister(destination), new AMD64Address(AMD64.rsp, -store.size() - offset));
        masm.testl(asRegister(bits), 1 << at);
        masm.cmovq(ConditionFlag.NotZero, asRegister(destination), asRegister(base));
        int lane = at % BLOCK / store.laneBytes();
        write(masm, Insn.storeOfLane(store.laneBytes(), lane), destination, at, lane);
    }

    private void write(AMD64MacroAssembler masm, Insn insn, Value base, int at, int lane) {
        var place = new X86Encoder.Memory(X86LirOp.register(base), store.packs() ? offset : offset + at);
        X86Opcode opcode = X86Opcode.of(insn, store.size(), Masking.NONE);
        X86LirOp.emit(masm, opcode, List.of(place, X86LirOp.register(blocks[at / BLOCK])), lane);
    }
}
