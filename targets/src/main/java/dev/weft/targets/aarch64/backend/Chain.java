package dev.weft.targets.aarch64.backend;

import dev.weft.targets.aarch64.backend.Webs.Step;
import dev.weft.targets.aarch64.isa.Neon;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import jdk.graal.compiler.lir.LIRInstruction;
import jdk.graal.compiler.lir.aarch64.AArch64ArithmeticOp;
import jdk.vm.ci.meta.Value;

/**
 * Floating-point multiplies and multiply-adds in one block, each the only user of the result before it, as its
 * accumulator. Only scalar and 64-bit forms count: a 128-bit one occupies both pipes whatever its register.
 */
final class Chain {
    private static final Set<Neon> VECTOR_LINKS = Set.of(Neon.FMUL, Neon.FMLA, Neon.FMLS);

    /** The destination of each instruction, in order. */
    final List<Web> links = new ArrayList<>();

    /** The positions in the block of the first and the last instruction. */
    final int start;

    int end;

    private Chain(int start) {
        this.start = start;
    }

    /** The chains of a block, in the order in which they start. */
    static List<Chain> findAll(List<Step> steps) {
        List<Chain> chains = new ArrayList<>();
        Map<Web, Chain> open = new HashMap<>();
        for (int at = 0; at < steps.size(); at++) {
            Step step = steps.get(at);
            // A web that the step itself writes is live after it only with its new value.
            Chain chain = accumulator(step.op())
                    .map(step::read)
                    .filter(web ->
                            !step.liveAfter().contains(web) || step.writes().containsValue(web))
                    .map(open::get)
                    .orElse(null);
            step.reads().values().forEach(open::remove);
            step.writes().values().forEach(open::remove);
            if (isLink(step.op())) {
                if (chain == null) {
                    chain = new Chain(at);
                    chains.add(chain);
                }
                chain.links.addAll(step.writes().values());
                chain.end = at;
                open.put(chain.links.getLast(), chain);
            }
        }
        return chains;
    }

    private static boolean isLink(LIRInstruction op) {
        return switch (op) {
            case NeonOp neon ->
                VECTOR_LINKS.contains(neon.opcode().op()) && !neon.opcode().q();
            case AArch64ArithmeticOp.BinaryOp _ -> op.name().equals(AArch64ArithmeticOp.FMUL.name());
            case AArch64ArithmeticOp.MultiplyAddSubOp _ -> op.name().equals(AArch64ArithmeticOp.FMADD.name());
            default -> false;
        };
    }

    private static Optional<Value> accumulator(LIRInstruction op) {
        if (!isLink(op) || op instanceof AArch64ArithmeticOp.BinaryOp) {
            return Optional.empty();
        }
        if (op instanceof NeonOp neon) {
            return neon.overwritten().stream().findFirst();
        }
        List<Value> operands = new ArrayList<>();
        op.visitEachInput((value, _, _) -> operands.add(value));
        return Optional.of(operands.getLast());
    }
}
