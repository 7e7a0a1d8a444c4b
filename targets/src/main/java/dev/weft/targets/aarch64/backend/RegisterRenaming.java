package dev.weft.targets.aarch64.backend;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jdk.graal.compiler.core.common.cfg.BasicBlock;
import jdk.graal.compiler.lir.LIR;
import jdk.graal.compiler.lir.gen.LIRGenerationResult;
import jdk.graal.compiler.lir.phases.PostAllocationOptimizationPhase;
import jdk.vm.ci.code.TargetDescription;

/**
 * Renames vector registers after Graal's allocator, which knows nothing of consecutive registers or of parity:
 * {@link Coalescing} on every core, and then {@link ChainBalancing} on those that want it.
 */
public final class RegisterRenaming extends PostAllocationOptimizationPhase {
    private final boolean balances;

    public RegisterRenaming(boolean balances) {
        this.balances = balances;
    }

    @Override
    protected void run(
            TargetDescription target, LIRGenerationResult result, PostAllocationOptimizationContext context) {
        LIR lir = result.getLIR();
        List<Block> blocks = Stream.of(lir.getControlFlowGraph().getBlocks())
                .map(block -> new Block(lir.getLIRforBlock(block), successors(block), block.getRelativeFrequency()))
                .toList();
        rename(blocks, balances ? Optional.of(ChainBalancing.Policy.BALANCED) : Optional.empty());
    }

    static void rename(List<Block> blocks, Optional<ChainBalancing.Policy> balancing) {
        Webs webs = new Webs(blocks);
        List<List<Webs.Step>> hottestFirst = blocks.stream()
                .sorted(Comparator.comparingDouble(Block::frequency).reversed())
                .map(webs::steps)
                .toList();
        Coalescing.run(hottestFirst.stream().flatMap(List::stream).toList());
        balancing.ifPresent(policy -> hottestFirst.forEach(block -> ChainBalancing.run(block, policy)));
        webs.rename();
    }

    private static List<Integer> successors(BasicBlock<?> block) {
        return IntStream.range(0, block.getSuccessorCount())
                .mapToObj(i -> block.getSuccessorAt(i).getId())
                .toList();
    }
}
