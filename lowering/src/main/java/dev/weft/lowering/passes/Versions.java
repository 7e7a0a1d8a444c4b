package dev.weft.lowering.passes;

import dev.weft.lowering.analysis.Linear;
import dev.weft.lowering.analysis.Logic;
import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Splits a loop into versions, each for one value of an invariant, which an ASSUMPTION then checks.
 *
 * <pre>
 * a[p + stride*ITERATION]     =>    stride == 1: a[p + ITERATION]     stride == 2: a[p + 2*ITERATION]    ...
 * if (flag) x else y          =>    flag: x                           !flag: y
 * </pre>
 */
public final class Versions {
    private static final int MAX_BRANCHES = 2;
    private static final int MAX_STRIDE = 4;

    private Versions() {}

    /** A version for each way through the first few branches on invariants. */
    public static List<Loop> byBranch(Loop loop) {
        return byBranch(loop, MAX_BRANCHES);
    }

    /** A version for each small value of a stride. Of two strides, both are equal or one is 1. */
    public static List<Loop> byStride(Loop loop) {
        List<Node> strides = strides(loop);
        if (strides.isEmpty() || strides.size() > 2) {
            return List.of(loop);
        }
        List<Loop> versions = new ArrayList<>();
        for (int value = 1; value <= MAX_STRIDE; value++) {
            Loop first = assume(loop, strides.getFirst(), value);
            if (strides.size() == 1) {
                versions.add(first);
                continue;
            }
            for (int other = 1; other <= MAX_STRIDE; other++) {
                if (other == value || other == 1 || value == 1) {
                    versions.add(assume(first, strides.getLast(), other));
                }
            }
        }
        return versions;
    }

    private static List<Loop> byBranch(Loop loop, int depth) {
        Optional<Node> branch = depth == 0 ? Optional.empty() : invariantBranch(loop);
        if (branch.isEmpty()) {
            return List.of(loop);
        }
        List<Loop> versions = new ArrayList<>(byBranch(assume(loop, branch.get(), 1), depth - 1));
        versions.addAll(byBranch(assume(loop, branch.get(), 0), depth - 1));
        return versions.stream().filter(Versions::canRun).toList();
    }

    private static boolean canRun(Loop loop) {
        return loop.guards().stream().noneMatch(guard -> guard.holds().isConstant(0));
    }

    private static Optional<Node> invariantBranch(Loop loop) {
        List<Node> conditions = new ArrayList<>();
        loop.stores().forEach(store -> conditions.add(store.mask()));
        for (Loop.Guard guard : loop.guards()) {
            if (!guard.condition().isConstant()) {
                conditions.add(guard.mask());
            }
        }
        for (Node node : Nodes.reachable(loop.roots(), node -> !node.isInvariant())) {
            if (node.is(Op.SELECT)) {
                conditions.add(node.arg(0));
            }
        }
        return Logic.atoms(conditions).stream().filter(Node::isInvariant).findFirst();
    }

    /** The invariants that ITERATION is multiplied by in positions. */
    private static List<Node> strides(Loop loop) {
        List<Node> positions = new ArrayList<>();
        loop.stores().forEach(store -> positions.add(store.position()));
        for (Node node : Nodes.reachable(loop.roots())) {
            if (node.is(Op.LOAD)) {
                positions.add(node.arg(1));
            }
        }
        Set<Node> strides = new LinkedHashSet<>();
        for (Node node : Nodes.reachable(positions, node -> !node.isInvariant() && !node.is(Op.LOAD))) {
            if (node.is(Op.MUL) && node.type().isInteger()) {
                for (int side = 0; side < 2; side++) {
                    if (node.arg(side).isInvariant() && isCounter(node.arg(1 - side))) {
                        Linear.of(node.arg(side)).terms().keySet().forEach(term -> strides.add(unwidened(term)));
                    }
                }
            }
        }
        return List.copyOf(strides);
    }

    private static boolean isCounter(Node node) {
        return Linear.of(unwidened(node)).isAffine();
    }

    private static Node unwidened(Node node) {
        return node.is(Op.SEXT) && node.type() == Type.I64 ? node.arg(0) : node;
    }

    /** The assumption goes where the guards first need the value, since only there is it known to be readable. */
    private static Loop assume(Loop loop, Node invariant, int value) {
        Node holds = invariant.type() != Type.BOOL
                ? invariant.apply(Op.EQ, value)
                : value == 0 ? invariant.apply(Op.NOT) : invariant;
        Loop version = loop.map(Nodes.replacer(Map.of(invariant, invariant.constant(value))));
        List<Loop.Guard> guards = new ArrayList<>(version.guards());
        int place = 0;
        while (place < guards.size() && guards.get(place).equals(loop.guards().get(place))) {
            place++;
        }
        Node always = loop.graph().bool(true);
        guards.add(
                place,
                new Loop.Guard(
                        Loop.Guard.Kind.ASSUMPTION, holds, always, loop.origin().line()));
        guards.removeIf(guard -> guard.holds().isConstant(1));
        return version.withGuards(guards);
    }
}
