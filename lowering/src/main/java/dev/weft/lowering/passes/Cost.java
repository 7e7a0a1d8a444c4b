package dev.weft.lowering.passes;

import dev.weft.lowering.analysis.Logic;
import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.stream.Body;
import dev.weft.lowering.stream.Entry;
import dev.weft.lowering.stream.Stream;
import dev.weft.lowering.target.Target;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A rough model of the cycles that C2's code for a loop takes, and of those that entering a kernel does. */
public final class Cost {
    private static final double OPERATIONS_PER_CYCLE = 4;
    private static final double LOADS_PER_CYCLE = 2.5;
    private static final double STORES_PER_CYCLE = 1.5;
    /** A guess: many branches on data are predictable, and C2 turns some of the others into conditional moves. */
    private static final double CYCLES_PER_BRANCH = 1.5;
    /** C2 splits a counted loop in three, and works out the limits of each. */
    private static final double STOCK_ENTRY_CYCLES = 6;

    private static final double KERNEL_ENTRY_CYCLES = 2;
    /** C2's vector loop is unrolled, and scalar loops before and after it do about this many vectors' worth. */
    private static final double SCALAR_VECTORS = 1;

    private Cost() {}

    /** The body is as the streams were formed, before any pass made it cheaper; the loop is as it was lifted. */
    public static double stockCycles(Loop loop, Body body, Target target) {
        double trips = body.likelyTrips();
        List<Node> nodes = Nodes.reachable(dataRoots(loop), node -> !node.isInvariant());
        double scalar = scalarCycles(loop, nodes);
        int lane = vectorLane(loop, body, nodes);
        if (lane == 0) {
            return STOCK_ENTRY_CYCLES + trips * scalar;
        }
        double perVector = (double) target.vectorSizes().getFirst() / lane;
        double scalarTrips = Math.min(trips, SCALAR_VECTORS * perVector);
        // A core has about half as many vector units as scalar ones.
        return STOCK_ENTRY_CYCLES + scalarTrips * scalar + (trips - scalarTrips) * 2 * scalar / perVector;
    }

    public static double entryCycles(Entry entry) {
        long operations = Nodes.reachable(entry.roots()).stream()
                .filter(node -> !node.args().isEmpty() && !node.is(Op.NOT))
                .count();
        return KERNEL_ENTRY_CYCLES + operations / OPERATIONS_PER_CYCLE;
    }

    /** C2 removes the checks of counters, but not those of data. */
    private static List<Node> dataRoots(Loop loop) {
        return loop.withGuards(loop.guards().stream()
                        .filter(guard ->
                                Nodes.reachable(List.of(guard.condition()), node -> !node.isInvariant()).stream()
                                        .anyMatch(node -> node.is(Op.LOAD)))
                        .toList())
                .roots();
    }

    private static double scalarCycles(Loop loop, List<Node> nodes) {
        Set<Node> addresses = addressArithmetic(loop, nodes);
        double loads = nodes.stream().filter(node -> node.is(Op.LOAD)).count();
        double operations = nodes.stream()
                .filter(node -> !addresses.contains(node))
                .mapToDouble(Cost::weight)
                .sum();
        double stores = loop.stores().size();
        double throughput = Math.max(
                (operations + stores + 0.5) / OPERATIONS_PER_CYCLE,
                Math.max(loads / LOADS_PER_CYCLE, stores / STORES_PER_CYCLE));
        List<Node> branches = new ArrayList<>();
        loop.stores().forEach(store -> branches.add(store.mask()));
        return Math.max(throughput, latency(loop, nodes))
                + CYCLES_PER_BRANCH * Logic.atoms(branches).size();
    }

    /** The nodes that depend on no data, and mostly fold into addressing modes. */
    private static Set<Node> addressArithmetic(Loop loop, List<Node> nodes) {
        List<Node> positions = new ArrayList<>();
        loop.stores().forEach(store -> positions.add(store.position()));
        nodes.stream().filter(node -> node.is(Op.LOAD)).forEach(load -> positions.add(load.arg(1)));
        Set<Node> counting = new HashSet<>();
        for (Node node : Nodes.reachable(positions, node -> !node.isInvariant())) {
            if (!node.is(Op.LOAD)
                    && node.args().stream().allMatch(arg -> arg.isInvariant() || counting.contains(arg))) {
                counting.add(node);
            }
        }
        return counting;
    }

    /** The longest chain from a carried value to its next one. Counters do not count, since C2 unrolls. */
    private static double latency(Loop loop, List<Node> nodes) {
        double longest = 0;
        for (Loop.Carried carried : loop.carried()) {
            Node next = carried.next();
            if (next.is(Op.ADD)
                    && next.arg(0).equals(carried.value())
                    && next.arg(1).isConstant()) {
                continue;
            }
            Map<Node, Double> ready = new HashMap<>(Map.of(carried.value(), 0.0));
            for (Node node : nodes) {
                node.args().stream()
                        .filter(ready::containsKey)
                        .mapToDouble(ready::get)
                        .max()
                        .ifPresent(start -> ready.put(node, start + latency(node)));
            }
            longest = Math.max(longest, ready.getOrDefault(next, 0.0));
        }
        return longest;
    }

    /** The widest element if C2 vectorizes the loop too, which takes unit strides and no branch; or else zero. */
    private static int vectorLane(Loop loop, Body body, List<Node> nodes) {
        Set<Integer> sizes = new HashSet<>();
        for (Stream stream : body.streams()) {
            int size = stream.space().element().bytes();
            if (stream.stride() != size) {
                return 0;
            }
            sizes.add(size);
        }
        boolean plain = body.laneGuards().isEmpty()
                && loop.stores().stream().allMatch(store -> store.mask().isConstant(1))
                && nodes.stream().noneMatch(Cost::stopsVectorizing)
                && body.results().stream()
                        .allMatch(result -> result instanceof Body.Reduction
                                && sizes.equals(Set.of(result.type().bytes())));
        return plain && sizes.size() == 1 ? Collections.max(sizes) : 0;
    }

    private static boolean stopsVectorizing(Node node) {
        return switch (node.op()) {
            case SELECT -> true;
            case DIV, REM, UDIV -> node.type().isInteger();
            // C2 keeps bytes in narrow lanes only if no high bit of the promoted value matters.
            case SHR, USHR -> Nodes.dependsOn(node, Cost::isPromotion) && !isPromotion(node.arg(0));
            case MIN, MAX, ABS -> Nodes.dependsOn(node, Cost::isPromotion);
            default -> false;
        };
    }

    private static boolean isPromotion(Node node) {
        return (node.is(Op.SEXT) || node.is(Op.ZEXT)) && node.arg(0).is(Op.LOAD);
    }

    private static double weight(Node node) {
        return switch (node.op()) {
            case CARRIED, ITERATION, TRUNC, ZEXT, SEXT, BYTE -> 0;
            case NOT -> node.type() == Type.BOOL ? 0 : 1;
            case DIV, REM, UDIV, SQRT -> node.type().isInteger() && node.arg(1).isConstant() ? 5 : 16;
            case MUL, CONVERT, SELECT, MIN, MAX -> node.type().isFloat() ? 2 : 1.5;
            default -> node.type().isFloat() && !node.is(Op.LOAD) ? 2 : 1;
        };
    }

    private static double latency(Node node) {
        return switch (node.op()) {
            case TRUNC, ZEXT, SEXT, BYTE -> 0.5;
            case LOAD -> 5;
            case DIV, REM, UDIV, SQRT -> 10;
            case FMA -> 4;
            default -> node.type().isFloat() || node.is(Op.MUL) ? 3 : 1;
        };
    }
}
