package dev.weft.lowering.stream;

import dev.weft.lowering.Outcome;
import dev.weft.lowering.analysis.Linear;
import dev.weft.lowering.analysis.Slopes;
import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.nest.Work;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * A loop in which each ROUND has become a leaf, so that no pass on bodies takes a count for a vector's value.
 *
 * @param counts with what was the argument of each
 */
record InnerLoops(Loop loop, List<Nest.Inner> counts) {

    static Outcome<InnerLoops> detach(Loop loop) {
        if (Nodes.reachable(loop.roots()).stream().noneMatch(node -> node.is(Op.ROUND))) {
            return Outcome.done(new InnerLoops(loop, List.of()));
        }
        Set<Nest.Inner> found = new LinkedHashSet<>();
        Loop detached = loop.map(Nodes.rewriter(node -> switch (node.op()) {
            case ROUND -> {
                Node round = node.withArgs(List.of());
                found.add(new Nest.Inner(round, Linear.of(node.arg(0)).toNode()));
                yield round;
            }
            case FINAL -> node.withArgs(node.args().subList(0, 2));
            default -> node;
        }));
        List<Nest.Inner> counts = found.stream()
                .sorted(Comparator.comparingInt(inner -> inner.loop().path()))
                .toList();
        List<Node> finals = Nodes.reachable(detached.roots()).stream()
                .filter(node -> node.is(Op.FINAL))
                .toList();
        if (finals.stream().anyMatch(last -> Nodes.dependsOn(last, node -> node.is(Op.CARRIED) || node.is(Op.SCAN)))) {
            return Outcome.declined(0, "its inner loop needs a value from the previous iteration");
        }
        boolean isCopied = finals.stream().map(Node::immediate).distinct().count() < finals.size()
                || counts.stream().map(Nest.Inner::loop).distinct().count() < counts.size();
        if (isCopied) {
            return Outcome.declined(0, "its iterations take turns at different work around an inner loop");
        }
        if (!counts.stream().allMatch(inner -> Scalars.canCompute(inner.count()))) {
            return Outcome.declined(0, "the count of its inner loop depends on the data");
        }
        List<Loop.Guard> guards = new ArrayList<>(detached.guards());
        for (Nest.Inner inner : counts) {
            int limit = inner.count().isInvariant() ? Work.MOST_ROUNDS : Work.MOST_VARYING_ROUNDS;
            guards.add(Loop.Guard.check(
                    Work.isAtMost(inner.count(), limit), loop.origin().line()));
        }
        return Outcome.done(new InnerLoops(detached.withGuards(guards), counts));
    }

    /** Whether no two iterations can share a step. */
    boolean countsVary() {
        return counts.stream()
                .anyMatch(inner -> Slopes.moves(inner.count(), loop.graph().iteration()));
    }
}
