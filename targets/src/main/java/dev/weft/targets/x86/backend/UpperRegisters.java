package dev.weft.targets.x86.backend;

import java.util.EnumSet;
import java.util.List;
import java.util.stream.Stream;
import jdk.graal.compiler.core.common.alloc.RegisterAllocationConfig;
import jdk.graal.compiler.core.common.cfg.BasicBlock;
import jdk.graal.compiler.lir.InstructionValueConsumer;
import jdk.graal.compiler.lir.LIR;
import jdk.graal.compiler.lir.LIRInstruction;
import jdk.graal.compiler.lir.StandardOp;
import jdk.graal.compiler.lir.alloc.RegisterAllocationPhase;
import jdk.graal.compiler.lir.alloc.lsra.LinearScanPhase;
import jdk.graal.compiler.lir.gen.LIRGenerationResult;
import jdk.vm.ci.amd64.AMD64;
import jdk.vm.ci.amd64.AMD64Kind;
import jdk.vm.ci.code.Register;
import jdk.vm.ci.code.TargetDescription;
import jdk.vm.ci.meta.PlatformKind;
import jdk.vm.ci.meta.Value;

/**
 * Graal's register allocation, with zmm16 to zmm31 added for the kernels' 64-byte vectors. Graal leaves those out, since
 * many of its instructions cannot encode them. So does this, in a method where such an instruction meets such a vector.
 */
public final class UpperRegisters extends RegisterAllocationPhase {
    private static final AMD64Kind WIDE = AMD64Kind.V512_DWORD;
    private static final int FIRST = 16;

    @Override
    protected void run(TargetDescription target, LIRGenerationResult result, AllocationContext context) {
        LinearScanPhase allocator = new LinearScanPhase();
        allocator.setNeverSpillConstants(getNeverSpillConstants());
        RegisterAllocationConfig usual = context.registerAllocationConfig;
        RegisterAllocationConfig config = reachesThem(result.getLIR()) ? new Widened(usual) : usual;
        allocator.apply(target, result, new AllocationContext(context.spillMoveFactory, config));
    }

    private static boolean reachesThem(LIR lir) {
        Survey survey = new Survey();
        for (BasicBlock<?> block : lir.getControlFlowGraph().getBlocks()) {
            for (LIRInstruction op : lir.getLIRforBlock(block)) {
                op.visitEachInput(survey);
                op.visitEachAlive(survey);
                op.visitEachTemp(survey);
                op.visitEachOutput(survey);
            }
        }
        return survey.hasWide && !survey.hasObstacle;
    }

    private static final class Survey implements InstructionValueConsumer {
        boolean hasWide;
        boolean hasObstacle;

        @Override
        public void visitValue(
                LIRInstruction op,
                Value value,
                LIRInstruction.OperandMode mode,
                EnumSet<LIRInstruction.OperandFlag> flags) {
            if (value.getPlatformKind() == WIDE) {
                hasWide = true;
                hasObstacle |= !(op instanceof X86LirOp own
                        ? own.reachesUpperRegisters()
                        : op.isValueMoveOp() || op instanceof StandardOp.LabelOp || op instanceof StandardOp.JumpOp);
            }
        }
    }

    private static final class Widened extends RegisterAllocationConfig {
        private final RegisterAllocationConfig usual;
        private final List<Register> upper;
        private final AllocatableRegisters forWide;

        Widened(RegisterAllocationConfig usual) {
            super(usual.getRegisterConfig(), null);
            this.usual = usual;
            this.upper = registerConfig.getAllocatableRegisters().stream()
                    .filter(register -> register.getRegisterCategory().equals(AMD64.XMM) && register.encoding >= FIRST)
                    .toList();
            AllocatableRegisters lower = usual.getAllocatableRegisters(WIDE);
            List<Register> all = withUpper(lower.allocatableRegisters);
            this.forWide = new AllocatableRegisters(all, lower.minRegisterNumber, all.getLast().number);
        }

        @Override
        public AllocatableRegisters getAllocatableRegisters(PlatformKind kind) {
            return kind == WIDE ? forWide : usual.getAllocatableRegisters(kind);
        }

        @Override
        public List<Register> getAllocatableRegisters() {
            return withUpper(usual.getAllocatableRegisters());
        }

        private List<Register> withUpper(List<Register> lower) {
            return Stream.concat(lower.stream(), upper.stream()).toList();
        }
    }
}
