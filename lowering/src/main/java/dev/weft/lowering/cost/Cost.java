package dev.weft.lowering.cost;

import dev.weft.lowering.analysis.Counters;
import dev.weft.lowering.analysis.Logic;
import dev.weft.lowering.arithmetic.Floats;
import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.plan.KernelWriter;
import dev.weft.lowering.plan.Plan;
import dev.weft.lowering.stream.Body;
import dev.weft.lowering.stream.Entry;
import dev.weft.lowering.target.ScalarRates;
import dev.weft.lowering.target.Target;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.DoubleUnaryOperator;

/**
 * A rough model of the cycles that C2's code for a loop takes, beside those of a kernel and its entry checks. The
 * constants were fitted to a Zen 4.
 */
public final class Cost {
    private static final double CHECKS_PER_CYCLE = 4;
    /** A guess: many branches on data are predictable, and C2 turns some of the others into conditional moves. */
    private static final double CYCLES_PER_BRANCH = 1.5;
    /** C2 splits a counted loop in three, and works out the limits of each. */
    private static final double STOCK_ENTRY_CYCLES = 6;

    private static final double KERNEL_ENTRY_CYCLES = 2;
    /** To C2's limit on unrolling, a slow operation such as a division is no larger than this. */
    private static final double LARGEST_OPERATION = 2;

    private final Loop loop;
    private final Body body;
    private final Target target;
    /** The varying nodes that C2 computes in each iteration. */
    private final List<Node> nodes;

    private final Set<Node> addresses;

    /** The loop is as it was lifted, and the body as its streams were formed. */
    public Cost(Loop loop, Body body, Target target) {
        this.loop = loop;
        this.body = body;
        this.target = target;
        // C2 removes the checks of counters, but not those of data, and folds most positions into addressing modes.
        Set<Node> counting = Counters.among(loop.roots());
        List<Loop.Guard> onData = loop.guards().stream()
                .filter(guard -> !guard.condition().isInvariant() && !counting.contains(guard.condition()))
                .toList();
        this.nodes = Nodes.reachable(loop.withGuards(onData).roots(), node -> !node.isInvariant());
        this.addresses = Counters.among(Counters.positions(loop));
    }

    public Plan.Estimate estimate(Entry entry, KernelWriter.Written written) {
        double stock = STOCK_ENTRY_CYCLES + stockCycles(written.cycles());
        double running = body.likelyTrips() < written.minTrips() ? stock : written.cycles();
        return new Plan.Estimate(stock, entryCycles(entry) + running);
    }

    public static double entryCycles(Entry entry) {
        long checks = Nodes.reachable(entry.roots()).stream()
                .filter(node -> !node.args().isEmpty() && !node.is(Op.NOT))
                .count();
        return KERNEL_ENTRY_CYCLES + checks / CHECKS_PER_CYCLE;
    }

    /** Where C2 vectorizes too, its vector loop is as good as the kernel's, but a vector's worth runs around it. */
    private double stockCycles(double kernelCycles) {
        double trips = body.likelyTrips()
                * loop.origin().likelyTrips()
                / Math.max(body.origin().likelyTrips(), 1e-9);
        double scalar = scalarCycles();
        StockVectorizer stock = new StockVectorizer(loop, body, nodes);
        OptionalInt lane = stock.lane(operations(weight -> Math.min(weight, LARGEST_OPERATION)));
        double scalarTrips =
                lane.isEmpty() ? trips : (double) target.vectorSizes().getFirst() / lane.getAsInt();
        if (trips <= scalarTrips) {
            return trips * scalar;
        }
        double vectorCycles = kernelCycles * (1 - scalarTrips / trips) * stock.slowdown();
        return Math.min(trips * scalar, scalarTrips * scalar + vectorCycles);
    }

    private double scalarCycles() {
        double loads = (double) nodes.stream().filter(node -> node.is(Op.LOAD)).count();
        double stores = loop.stores().size();
        ScalarRates rates = target.scalarRates();
        double throughput = Math.max(
                (operations(weight -> weight) + stores) / rates.operations(),
                Math.max(loads / rates.loads(), stores / rates.stores()));
        int branches = Logic.atoms(loop.stores().stream().map(Loop.Store::mask).toList())
                .size();
        return Math.max(throughput, latency()) + CYCLES_PER_BRANCH * branches;
    }

    private double operations(DoubleUnaryOperator ofWeight) {
        return nodes.stream()
                .filter(node -> !addresses.contains(node))
                .mapToDouble(Cost::weight)
                .map(ofWeight)
                .sum();
    }

    /** The longest chain from a carried value to its next one. Counters do not count, since C2 unrolls. */
    private double latency() {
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

    private static double weight(Node node) {
        if (node.is(Op.DIV) && Floats.byPowerOfTwo(node) != null) {
            return 1;
        }
        return switch (node.op()) {
            case CARRIED, ITERATION, TRUNC, ZEXT, SEXT, BYTE -> 0;
            case NOT -> node.type() == Type.BOOL ? 0 : 1;
            case DIV, REM, UDIV, SQRT -> node.type().isInteger() && node.arg(1).isConstant() ? 5 : 16;
            case REVERSE_BITS -> 12;
            case MUL -> node.type().isFloat() ? 1 : 2;
            case CONVERT, SELECT, MIN, MAX -> 2;
            default -> 1;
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
