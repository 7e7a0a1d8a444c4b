package dev.weft.plugin.compiler.planning;

import dev.weft.lowering.Outcome;
import dev.weft.plugin.compiler.block.ShortNest;
import java.util.List;
import java.util.stream.Stream;
import jdk.graal.compiler.core.common.cfg.CFGLoop;
import jdk.graal.compiler.nodes.LoopBeginNode;
import jdk.graal.compiler.nodes.cfg.ControlFlowGraph;
import jdk.graal.compiler.nodes.cfg.HIRBlock;
import jdk.graal.compiler.nodes.spi.CoreProviders;

/**
 * Finds the short nests of a method that gain as straight-line code. That comes before the planning of loops, which would
 * try each of them in many versions, and have only a few iterations for lanes.
 */
record NestPlanner(ControlFlowGraph cfg, CoreProviders providers, Compilation compilation) {
    List<ShortNest> planAll() {
        return cfg.getLoops().stream()
                .filter(loop -> loop.getParent() == null)
                .flatMap(this::plan)
                .toList();
    }

    /** Whether a loop has a nest in it that gains more on its own than the loop's plan does. */
    boolean outdoes(List<ShortNest> nests, PlannedLoop outer) {
        double gain = outer.coverage() * outer.likeliest().estimate().speedUp();
        return nests.stream()
                .filter(nest -> loopOf(nest.begin())
                        .isAncestorOrSelf(loopOf(outer.lifted().begin())))
                .anyMatch(nest -> nest.likeliest().estimate().speedUp() > gain);
    }

    /** A long loop that is vectorized has unrolled the nests in it, and has better lanes than they do. */
    List<ShortNest> outside(List<PlannedLoop> planned, List<ShortNest> nests) {
        return nests.stream()
                .filter(nest -> planned.stream().noneMatch(outer -> loopOf(nest.begin())
                        .isAncestorOrSelf(loopOf(outer.lifted().begin()))))
                .toList();
    }

    private Stream<ShortNest> plan(CFGLoop<HIRBlock> loop) {
        return ShortNest.exitOf(cfg, loop)
                                .map(exit -> ShortNest.plan(
                                        cfg, exit, providers, compilation.settings(), compilation.target()))
                                .orElse(null)
                        instanceof Outcome.Done<ShortNest>(ShortNest nest)
                ? Stream.of(nest)
                : loop.getChildren().stream().flatMap(this::plan);
    }

    private CFGLoop<HIRBlock> loopOf(LoopBeginNode begin) {
        return cfg.blockFor(begin).getLoop();
    }
}
