package dev.weft.lowering.addressing;

import dev.weft.lowering.analysis.Counters;
import dev.weft.lowering.analysis.Linear;
import dev.weft.lowering.analysis.Slopes;
import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.target.Target;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Splits a loop whose stride is known only at run time into a version for each small value, which an ASSUMPTION checks.
 *
 * <pre>
 * a[p + stride*ITERATION]    =>    if stride == 3: a[p + 3*ITERATION]    if stride == 4: a[p + 4*ITERATION]    ...
 * </pre>
 */
public final class Strides {
    /** The likeliest first, since plans are tried in order. */
    private static final List<Integer> VALUES = List.of(3, 4, 2, 1);

    /** Worth a version only where there is a single stride. */
    private static final int WIDE = 8;

    private Strides() {}

    /** The last version serves any other stride, an element at a time, where the target can. */
    public static List<Loop> specialize(Loop loop, Target target) {
        List<Node> strides = of(loop);
        if (strides.isEmpty() || !target.runsNests()) {
            return specialize(loop);
        }
        List<Loop> versions = new ArrayList<>(loop.isNest() ? specializeNest(loop, strides) : specialize(loop));
        if (!versions.contains(loop)) {
            versions.add(loop);
        }
        return versions;
    }

    /** Outside the inner loops a stride costs little. Where their counts vary, a step is one iteration anyway. */
    private static List<Loop> specializeNest(Loop loop, List<Node> strides) {
        List<Node> inRounds = Counters.positions(loop).stream()
                .filter(position -> position.loops() != 0)
                .toList();
        boolean countVaries = Nodes.reachable(inRounds).stream()
                .anyMatch(node ->
                        node.is(Op.ROUND) && Nodes.dependsOn(node, part -> part.is(Op.LOAD) && !part.isInvariant()));
        if (countVaries) {
            return List.of();
        }
        if (inRounds.stream()
                .anyMatch(position -> Slopes.of(position, loop.graph().iteration())
                        .filter(slope -> !slope.isConstant())
                        .isPresent())) {
            return specialize(loop);
        }
        return strides.size() == 1 ? List.of(assume(loop, strides.getFirst(), 1)) : List.of();
    }

    /** Of two strides, both are equal or one is 1. */
    private static List<Loop> specialize(Loop loop) {
        List<Node> strides = of(loop);
        if (strides.isEmpty()) {
            return specializeCount(loop);
        }
        if (strides.size() > 2) {
            return List.of(loop);
        }
        List<Loop> versions = new ArrayList<>();
        for (int value : VALUES) {
            Loop first = assume(loop, strides.getFirst(), value);
            if (strides.size() == 1) {
                versions.add(first);
            } else {
                VALUES.stream()
                        .filter(other -> other == value || other == 1 || value == 1)
                        .forEach(other -> versions.add(assume(first, strides.getLast(), other)));
            }
        }
        if (strides.size() == 1 && Counters.positions(loop).stream().distinct().count() <= 2) {
            versions.add(assume(loop, strides.getFirst(), WIDE));
        }
        return versions;
    }

    /** A stride that only counts the iterations needs no version, but without one every step tests the counter. */
    private static List<Loop> specializeCount(Loop loop) {
        List<Node> strides = ofCount(loop);
        List<Loop> versions = new ArrayList<>();
        if (strides.size() == 1) {
            VALUES.forEach(value -> versions.add(assume(loop, strides.getFirst(), value)));
        }
        versions.add(loop);
        return versions;
    }

    /** Whether a position, or the counter that ends the loop, moves by something other than a constant. */
    public static boolean vary(Loop loop) {
        return !of(loop).isEmpty() || !ofCount(loop).isEmpty();
    }

    private static List<Node> of(Loop loop) {
        return in(Counters.positions(loop));
    }

    private static List<Node> ofCount(Loop loop) {
        Set<Node> counting = Counters.among(loop.roots());
        return in(loop.guards().stream()
                .filter(guard -> guard.kind() == Loop.Guard.Kind.EXIT)
                .map(Loop.Guard::condition)
                .filter(counting::contains)
                .toList());
    }

    /** The invariants that ITERATION is multiplied by. */
    private static List<Node> in(List<Node> roots) {
        Set<Node> strides = new LinkedHashSet<>();
        for (Node node : Counters.among(roots)) {
            for (int side = 0; node.is(Op.MUL) && node.type().isInteger() && side < 2; side++) {
                if (node.arg(side).isInvariant() && followsIteration(Linear.of(unwidened(node.arg(1 - side))))) {
                    Linear.of(node.arg(side)).terms().keySet().forEach(term -> strides.add(unwidened(term)));
                }
            }
        }
        return List.copyOf(strides);
    }

    private static boolean followsIteration(Linear form) {
        Linear inFirstRound = form.keeping(term -> !term.is(Op.ROUND));
        return inFirstRound.isAffine() && (inFirstRound.slope() != 0 || inFirstRound.equals(form));
    }

    private static Node unwidened(Node node) {
        return node.is(Op.SEXT) && node.type() == Type.I64 ? node.arg(0) : node;
    }

    /** The assumption goes where the guards first need the value, since only there is it known to be readable. */
    public static Loop assume(Loop loop, Node stride, int value) {
        Loop version = loop.map(Nodes.replacer(Map.of(stride, stride.constant(value))));
        List<Loop.Guard> guards = new ArrayList<>(version.guards());
        int place = 0;
        while (place < guards.size() && guards.get(place).equals(loop.guards().get(place))) {
            place++;
        }
        guards.add(
                place,
                Loop.Guard.assumption(stride.apply(Op.EQ, value), loop.origin().line()));
        return version.withGuards(guards);
    }
}
