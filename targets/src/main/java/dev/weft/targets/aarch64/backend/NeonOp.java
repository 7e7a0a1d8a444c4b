package dev.weft.targets.aarch64.backend;

import static jdk.graal.compiler.lir.LIRInstruction.OperandFlag.HINT;
import static jdk.graal.compiler.lir.LIRInstruction.OperandFlag.ILLEGAL;
import static jdk.graal.compiler.lir.LIRInstruction.OperandFlag.REG;
import static jdk.vm.ci.code.ValueUtil.asRegister;

import dev.weft.lowering.machine.Bytes;
import dev.weft.lowering.machine.Instruction.Form;
import dev.weft.targets.aarch64.isa.Encoder;
import dev.weft.targets.aarch64.isa.Neon;
import dev.weft.targets.aarch64.isa.NeonOpcode;
import dev.weft.targets.graal.PooledConstant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import jdk.graal.compiler.asm.aarch64.AArch64MacroAssembler;
import jdk.graal.compiler.lir.LIRInstructionClass;
import jdk.graal.compiler.lir.aarch64.AArch64LIRInstruction;
import jdk.graal.compiler.lir.asm.CompilationResultBuilder;
import jdk.graal.compiler.lir.gen.LIRGeneratorTool;
import jdk.vm.ci.aarch64.AArch64;
import jdk.vm.ci.code.Register;
import jdk.vm.ci.meta.Value;
import jdk.vm.ci.meta.ValueKind;

/** Any NEON instruction, as LIR. */
public final class NeonOp extends AArch64LIRInstruction {
    private static final LIRInstructionClass<NeonOp> TYPE = LIRInstructionClass.create(NeonOp.class);

    private final Form form;

    @Def({REG, HINT})
    private Value[] outputs;

    /** The operands that may share a register with the result: the tied one if there is one, and otherwise all. */
    @Use(REG)
    private Value[] early;

    /** The others, which are still needed after the tied one has been copied to the result's register. */
    @Alive(REG)
    private Value[] late;

    @Use({REG, ILLEGAL})
    private Value pointer;

    NeonOp(Form form, List<Value> outputs, List<Value> operands, Value pointer) {
        super(TYPE);
        int shared = NeonOpcode.of(form).isTied() ? 1 : operands.size();
        this.form = form;
        this.outputs = outputs.toArray(Value[]::new);
        this.early = operands.subList(0, shared).toArray(Value[]::new);
        this.late = operands.subList(shared, operands.size()).toArray(Value[]::new);
        this.pointer = pointer;
    }

    /**
     * Appends an instruction, and gives its outputs. Graal cannot allocate consecutive registers, so a list is copied
     * through fixed ones, and {@link RegisterRenaming} later takes the copies out.
     *
     * @param pointer {@link Value#ILLEGAL} if it has no address
     */
    public static List<Value> append(
            LIRGeneratorTool lir, Form form, List<ValueKind<?>> kinds, List<Value> operands, Value pointer) {
        List<Value> outputs =
                new ArrayList<>(kinds.stream().map(lir::newVariable).toList());
        List<Value> inputs =
                new ArrayList<>(operands.stream().map(lir::asAllocatable).toList());
        Value base = Value.ILLEGAL.equals(pointer) ? pointer : lir.asAllocatable(pointer);
        List<Value> list = listIn(NeonOpcode.of(form), outputs, inputs);
        boolean loadsList = !list.isEmpty() && inputs.isEmpty();
        for (int i = 0; i < list.size(); i++) {
            Register register = AArch64.simdRegisters.get(Webs.REGISTERS - list.size() + i);
            Value variable = list.set(i, register.asValue(list.get(i).getValueKind()));
            if (!loadsList) {
                lir.emitMove(register.asValue(variable.getValueKind()), variable);
            }
        }
        lir.append(new NeonOp(form, outputs, inputs, base));
        return loadsList ? outputs.stream().<Value>map(lir::emitMove).toList() : outputs;
    }

    /** A view of the operands or outputs that must be in consecutive registers. */
    private static List<Value> listIn(NeonOpcode opcode, List<Value> outputs, List<Value> operands) {
        List<Value> list =
                switch (opcode.op().layout()) {
                    case STRUCTURE -> outputs.isEmpty() ? operands : outputs;
                    case TABLE -> operands.subList(opcode.isTied() ? 1 : 0, operands.size() - 1);
                    default -> List.of();
                };
        return list.size() > 1 ? list : List.of();
    }

    NeonOpcode opcode() {
        return NeonOpcode.of(form);
    }

    List<Value> outputs() {
        return List.of(outputs);
    }

    List<Value> operands() {
        return Stream.concat(Stream.of(early), Stream.of(late)).toList();
    }

    List<Value> consecutive() {
        return listIn(opcode(), outputs(), operands());
    }

    /** The operands of which one had best be in the result's register. */
    List<Value> overwritten() {
        Neon op = opcode().op();
        boolean prefers = opcode().isTied() || op == Neon.BSL || op == Neon.AESMC || op == Neon.AESIMC;
        return prefers ? List.of(early) : List.of();
    }

    @Override
    protected void emitCode(CompilationResultBuilder crb, AArch64MacroAssembler masm) {
        int base = Value.ILLEGAL.equals(pointer) ? Encoder.SCRATCH : asRegister(pointer).encoding;
        Bytes data = form.data();
        if (data != null && opcode().op() == Neon.LDR) {
            new PooledConstant(data).reference(crb);
            masm.adrpAdd(AArch64.cpuRegisters.get(base));
        }
        new Encoder(masm::emitInt).encode(form, numbers(outputs()), numbers(operands()), base);
    }

    private static List<Integer> numbers(List<Value> registers) {
        return registers.stream().map(value -> asRegister(value).encoding).toList();
    }
}
