package dev.weft.targets.aarch64.backend;

import static jdk.vm.ci.code.ValueUtil.asRegister;

import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Instruction.Form;
import dev.weft.targets.aarch64.isa.Neon;
import dev.weft.targets.aarch64.isa.NeonOpcode;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import jdk.graal.compiler.core.common.LIRKind;
import jdk.graal.compiler.core.common.memory.MemoryExtendKind;
import jdk.graal.compiler.lir.LIRFrameState;
import jdk.graal.compiler.lir.LIRInstruction;
import jdk.graal.compiler.lir.LIRInstructionClass;
import jdk.graal.compiler.lir.aarch64.AArch64AddressValue;
import jdk.graal.compiler.lir.aarch64.AArch64ArithmeticOp;
import jdk.graal.compiler.lir.aarch64.AArch64Move;
import jdk.graal.compiler.lir.asm.CompilationResultBuilder;
import jdk.vm.ci.aarch64.AArch64;
import jdk.vm.ci.aarch64.AArch64Kind;
import jdk.vm.ci.code.BytecodeFrame;
import jdk.vm.ci.code.RegisterValue;
import jdk.vm.ci.meta.JavaKind;
import jdk.vm.ci.meta.JavaValue;
import jdk.vm.ci.meta.Value;
import jdk.vm.ci.runtime.JVMCI;
import org.jspecify.annotations.Nullable;

/** Allocated LIR from text such as {@code "fmul 0 8 9"}: a mnemonic, then register numbers, results first. */
final class Listing {
    private static final LIRKind KIND = LIRKind.value(AArch64Kind.DOUBLE);
    private static final AArch64AddressValue ADDRESS = AArch64AddressValue.makeAddress(
            LIRKind.value(AArch64Kind.QWORD), 64, AArch64.r0.asValue(LIRKind.value(AArch64Kind.QWORD)));

    /** Stands for an entry, a call or a return: an instruction whose registers the calling convention sets. */
    static final class Convention extends LIRInstruction {
        private static final LIRInstructionClass<Convention> TYPE = LIRInstructionClass.create(Convention.class);

        @Def
        Value[] results;

        @Use
        Value[] arguments;

        Convention(List<Value> results, List<Value> arguments) {
            super(TYPE);
            this.results = results.toArray(Value[]::new);
            this.arguments = arguments.toArray(Value[]::new);
        }

        @Override
        public boolean destroysCallerSavedRegisters() {
            return true;
        }

        @Override
        public void emitCode(CompilationResultBuilder crb) {
            throw new UnsupportedOperationException();
        }
    }

    private Listing() {}

    static List<LIRInstruction> parse(String text) {
        return new ArrayList<>(text.lines().map(Listing::instruction).toList());
    }

    /** The numbers of the registers that the instructions write, in order. */
    static List<Integer> results(List<LIRInstruction> code) {
        List<Integer> numbers = new ArrayList<>();
        code.forEach(op -> op.visitEachOutput((value, _, _) -> numbers.add(asRegister(value).encoding)));
        return numbers;
    }

    private static LIRInstruction instruction(String line) {
        List<String> words = List.of(line.strip().split(" +"));
        List<RegisterValue> r = words.stream()
                .skip(1)
                .map(word -> AArch64.simdRegisters.get(Integer.parseInt(word)).asValue(KIND))
                .toList();
        List<Value> all = List.copyOf(r);
        return switch (words.getFirst()) {
            case "entry" -> new Convention(all, List.of());
            case "return" -> new Convention(List.of(), all);
            case "call" -> new Convention(all.subList(0, 1), all.subList(1, all.size()));
            case "mov" -> new AArch64Move.Move(AArch64Kind.DOUBLE, r.get(0), r.get(1));
            case "ldr" -> new AArch64Move.LoadOp(AArch64Kind.DOUBLE, MemoryExtendKind.DEFAULT, r.get(0), ADDRESS, null);
            // Any further registers are in the store's deoptimization state.
            case "str" -> new AArch64Move.StoreOp(AArch64Kind.DOUBLE, ADDRESS, r.get(0), state(r.subList(1, r.size())));
            case "fadd" -> new AArch64ArithmeticOp.BinaryOp(AArch64ArithmeticOp.FADD, r.get(0), r.get(1), r.get(2));
            case "fmul" -> new AArch64ArithmeticOp.BinaryOp(AArch64ArithmeticOp.FMUL, r.get(0), r.get(1), r.get(2));
            case "fmadd" ->
                new AArch64ArithmeticOp.MultiplyAddSubOp(
                        AArch64ArithmeticOp.FMADD, r.get(0), r.get(1), r.get(2), r.get(3));
            case "fmul.2s" -> neon(Neon.FMUL.on(Type.F32).withQ(false), 1, all);
            case "fmla.2s" -> neon(Neon.FMLA.on(Type.F32).withQ(false), 1, all);
            case "fmla.4s" -> neon(Neon.FMLA.on(Type.F32), 1, all);
            case "ld3" -> neon(Neon.LD3.on(Type.I8), 3, all);
            case "st2" -> neon(Neon.ST2.on(Type.I8), 0, all);
            default -> neon(Neon.valueOf(words.getFirst()).on(Type.I8), 1, all);
        };
    }

    private static NeonOp neon(NeonOpcode opcode, int outputs, List<Value> registers) {
        return new NeonOp(
                new Form(opcode, List.of(), List.of(), null, 0, null),
                registers.subList(0, outputs),
                registers.subList(outputs, registers.size()),
                Value.ILLEGAL);
    }

    private static @Nullable LIRFrameState state(List<RegisterValue> locals) {
        if (locals.isEmpty()) {
            return null;
        }
        var method = JVMCI.getRuntime()
                .getHostJVMCIBackend()
                .getMetaAccess()
                .lookupJavaMethod(Listing.class.getDeclaredConstructors()[0]);
        JavaKind[] kinds =
                Stream.generate(() -> JavaKind.Float).limit(locals.size()).toArray(JavaKind[]::new);
        JavaValue[] values = locals.toArray(JavaValue[]::new);
        BytecodeFrame frame = new BytecodeFrame(null, method, 0, false, false, values, kinds, values.length, 0, 0);
        return new LIRFrameState(frame, null, null, true);
    }
}
