package dev.weft.lowering.stream;

import dev.weft.lowering.analysis.Place;
import dev.weft.lowering.analysis.Slopes;
import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Space;
import dev.weft.lowering.ir.Stream;
import dev.weft.lowering.target.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Chooses the accesses whose addresses scalar code in the kernel computes. */
final class IndexedAccesses {
    /** A lane that is loaded or stored on its own costs more than in scalar code, which vector work must make up for. */
    private static final int OPERATIONS_PER_LANE_ACCESS = 3;

    private IndexedAccesses() {}

    /** The accesses, with those marked that fit no strided stream but may be indexed. */
    static List<Access> mark(List<Access> accesses, Loop loop, Target target) {
        if (!target.runsNests() || loop.origin().runsOnce()) {
            return accesses;
        }
        List<Access> marked = accesses.stream()
                .map(access -> !isStrided(access.place()) && admits(access, loop) ? access.asIndexed() : access)
                .toList();
        long irregular = marked.stream().filter(Access::isIndexed).count();
        return irregular > 0 && (loop.isNest() || operations(loop) >= OPERATIONS_PER_LANE_ACCESS * irregular)
                ? marked
                : accesses;
    }

    static boolean isNear(long slope, Space space) {
        return Math.abs((double) slope) * space.element().bytes() <= Stream.MOST_STRIDE;
    }

    private static boolean isStrided(Place place) {
        return place.memory().isInvariant()
                && place.position().isAffine()
                && isNear(place.position().slope(), place.space());
    }

    private static boolean admits(Access access, Loop loop) {
        Place place = access.place();
        Node position = place.position().toNode();
        if (place.space() == Space.RAW || !Scalars.canCompute(place.memory()) || !Scalars.canCompute(position)) {
            return false;
        }
        Optional<Node> stride = Slopes.of(position, loop.graph().iteration());
        if (access.isStore()) {
            return place.memory().isInvariant()
                    && stride.filter(slope -> !slope.isConstant(0)).isPresent()
                    && loop.stores().get(access.order()).mask().isConstant(1);
        }
        return access.node().is(Op.LOAD) && (stride.isPresent() || !isSkipped(access.node(), loop));
    }

    /** A kernel reads in every lane, and the index that a branch keeps from being read is often a bad one. */
    private static boolean isSkipped(Node load, Loop loop) {
        return load.loops() == 0
                && loop.guards().stream()
                        .anyMatch(guard -> !guard.mask().isConstant(1)
                                && guard.condition().is(Op.ULT)
                                && guard.condition().arg(0).equals(load.arg(1)));
    }

    /** Those on the values that the loop stores or carries. */
    private static long operations(Loop loop) {
        List<Node> values = new ArrayList<>();
        loop.stores().forEach(store -> values.add(store.value()));
        loop.carried().stream()
                .filter(carried -> Nodes.dependsOn(carried.next(), node -> node.is(Op.LOAD)))
                .forEach(carried -> values.add(carried.next()));
        return Nodes.reachable(values, node -> !node.isInvariant() && !node.is(Op.LOAD)).stream()
                .filter(node -> !node.args().isEmpty() && !node.op().movesBytes() && !node.is(Op.SEXT))
                .count();
    }
}
