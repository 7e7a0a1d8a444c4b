package dev.weft.plugin.compiler.lift;

import dev.weft.lowering.ir.Node;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jdk.graal.compiler.nodes.AbstractMergeNode;
import jdk.graal.compiler.nodes.IfNode;
import jdk.graal.compiler.nodes.LoopBeginNode;
import jdk.graal.compiler.nodes.LoopEndNode;
import jdk.graal.compiler.nodes.LoopExitNode;
import jdk.graal.compiler.nodes.ValueNode;
import jdk.graal.compiler.nodes.ValuePhiNode;
import jdk.graal.compiler.nodes.calc.AddNode;
import jdk.graal.compiler.nodes.cfg.HIRBlock;

/**
 * Keeps paths apart that bring different constants for the counter of a loop that is being unrolled. Joined, they would
 * make the counter a select, and the loop would have no known end.
 *
 * <pre>
 * for (y = 0; y &lt; 8; y++) { ...; if (settled) for (y++; y &lt; 8; y++) finish(y); }
 * </pre>
 */
final class Counts {
    private Counts() {}

    /** Only a loop's header and its last blocks are run more than once a round, since no later block uses their phis. */
    static Collection<List<Path>> apart(HIRBlock block, List<Path> paths) {
        if (paths.size() == 1 || !(block.getBeginNode() instanceof AbstractMergeNode merge)) {
            return List.of(paths);
        }
        List<ValuePhiNode> phis = merge.valuePhis().snapshot();
        Stream<? extends ValueNode> counters = merge instanceof LoopBeginNode loop
                ? counters(loop, block)
                : block.getEndNode() instanceof LoopEndNode end && merge.next() == end
                        ? counters(end.loopBegin(), block.getFirstSuccessor()).map(phi -> beforeStep(phi.valueAt(end)))
                        : Stream.empty();
        return counters.map(phis::indexOf)
                .filter(index -> index >= 0
                        && paths.stream()
                                .allMatch(path -> path.values().get(index).isConstant()))
                .findFirst()
                .map(index -> paths.stream()
                        .collect(Collectors.groupingBy(
                                path -> path.values().get(index),
                                LinkedHashMap<Node, List<Path>>::new,
                                Collectors.toList()))
                        .values())
                .orElse(List.of(paths));
    }

    /** The phis on which a header decides whether to leave. */
    private static Stream<ValuePhiNode> counters(LoopBeginNode loop, HIRBlock header) {
        return header.getEndNode() instanceof IfNode test
                        && test.successors().filter(LoopExitNode.class).isNotEmpty()
                ? loop.valuePhis().stream().filter(test.condition().inputs()::contains)
                : Stream.empty();
    }

    private static ValueNode beforeStep(ValueNode next) {
        return next instanceof AddNode sum && sum.getY().isConstant() ? sum.getX() : next;
    }
}
