package dev.weft.lowering.addressing;

import dev.weft.lowering.analysis.Counters;
import dev.weft.lowering.analysis.Linear;
import dev.weft.lowering.ir.Graph;
import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Recounted;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.target.Target;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Unrolls a loop whose indices or branches repeat every few iterations, so that each copy has affine ones. They repeat
 * because they divide a counter, or follow a {@link Cycle}.
 *
 * <pre>
 * out[i] = in[i / 2]    =>    if i starts even:  out[i] = in[i/2];  out[i+1] = in[i/2];  i += 2
 * </pre>
 */
public final class Periods {
    private static final int MAX_PERIOD = 8;
    private static final int MAX_NODES = 600;

    private final Set<Node> assumptions = new LinkedHashSet<>();

    private Periods() {}

    /** The unrolled loop, if there is one, and then the loop itself. What is left over needs a scalar loop to finish. */
    public static List<Loop> unroll(Loop loop, Target target) {
        List<Cycle> cycles = Cycle.in(loop, MAX_PERIOD);
        long period = periodOf(loop, cycles.stream().mapToLong(Cycle::period).reduce(1, Periods::commonMultiple));
        if (period == 1
                || period > MAX_PERIOD
                || target.finishesEveryTrip(loop.origin())
                || period * Nodes.reachable(loop.roots()).size() > MAX_NODES) {
            return List.of(loop);
        }
        Periods periods = new Periods();
        cycles.forEach(cycle -> periods.assumptions.add(cycle.assumption()));
        Loop unrolled = Inductions.run(repeat(loop, (int) period, cycles).map(Nodes.rewriter(periods::divide)));
        List<Loop.Guard> guards = new ArrayList<>(unrolled.guards());
        periods.assumptions.forEach(condition ->
                guards.add(Loop.Guard.assumption(condition, loop.origin().line())));
        return List.of(unrolled.withGuards(guards), loop);
    }

    private static long commonMultiple(long a, long b) {
        return a * b / BigInteger.valueOf(a).gcd(BigInteger.valueOf(b)).longValue();
    }

    /** A multiple of {@code least} that suits as many of the divided counters as it can. */
    private static long periodOf(Loop loop, long least) {
        List<Node> roots = new ArrayList<>(Counters.positions(loop));
        List<Node> inPositions = Nodes.reachable(roots);
        // A cursor whose step repeats, as chroma's does beside luma, has a constant one once it is unrolled.
        loop.carried().stream()
                .filter(carried -> inPositions.contains(carried.value()))
                .forEach(cursor -> roots.add(cursor.next()));
        loop.stores().forEach(store -> roots.add(store.mask()));
        Nodes.reachable(loop.roots()).stream()
                .filter(node -> node.is(Op.SELECT))
                .forEach(select -> roots.add(select.arg(0)));
        long period = least;
        for (Node node : Counters.among(roots)) {
            long divisor = Counters.divisorOf(node);
            Linear counter = divisor > 0 && node.type() == Type.I32 ? Linear.of(node.arg(0)) : null;
            if (counter != null && counter.isAffine()) {
                long longer = period
                        * divisor
                        / BigInteger.valueOf(divisor)
                                .gcd(BigInteger.valueOf(period * counter.slope()))
                                .longValue();
                period = longer <= MAX_PERIOD ? longer : period;
            }
        }
        return period;
    }

    private static Loop repeat(Loop loop, int period, List<Cycle> cycles) {
        Graph graph = loop.graph();
        List<Loop.Guard> guards = new ArrayList<>();
        List<Loop.Store> stores = new ArrayList<>();
        List<Loop.Carried> carried = List.of();
        for (int phase = 0; phase < period; phase++) {
            Map<Node, Node> state = new HashMap<>();
            state.put(graph.iteration(), graph.iteration().apply(Op.MUL, period).apply(Op.ADD, phase));
            cycles.forEach(cycle -> state.put(cycle.carried().value(), cycle.start()));
            carried.forEach(each -> state.put(each.value(), each.next()));
            Loop copy = afterStores(loop, stores.size()).map(Nodes.replacer(state));
            guards.addAll(copy.guards());
            stores.addAll(copy.stores());
            carried = copy.carried();
        }
        return new Loop(
                graph,
                new Recounted(loop.origin(), loop.origin().likelyTrips() / period, false),
                carried,
                guards,
                stores,
                loop.tableChecks());
    }

    /** The loop with its varying loads placed after some more stores. */
    private static Loop afterStores(Loop loop, int count) {
        Map<Node, Node> moved = new HashMap<>();
        for (Node node : Nodes.reachable(loop.roots(), node -> !node.isInvariant())) {
            List<Node> args = node.args().stream()
                    .map(arg -> moved.getOrDefault(arg, arg))
                    .toList();
            moved.put(
                    node,
                    node.is(Op.LOAD)
                            ? loop.graph()
                                    .load(
                                            node.type(),
                                            node.space(),
                                            args.get(0),
                                            args.get(1),
                                            node.storesBefore() + count)
                            : node.withArgs(args));
        }
        return loop.map(node -> moved.getOrDefault(node, node));
    }

    /** Divides a counter term by term, assuming that its start is a multiple of the divisor. */
    private Node divide(Node node) {
        long divisor = node.isInvariant() || node.type() != Type.I32 ? 0 : Counters.divisorOf(node);
        if (divisor <= 0) {
            return node;
        }
        Linear counter = Linear.of(node.arg(0));
        if (!counter.isAffine() || counter.slope() % divisor != 0 || Math.abs(counter.constant()) > Short.MAX_VALUE) {
            return node;
        }
        Node start = counter.start().withConstant(0).toNode();
        assumptions.add(start.apply(Op.LT, 0).apply(Op.NOT));
        assumptions.add(
                Long.bitCount(divisor) == 1
                        ? start.apply(Op.AND, divisor - 1).apply(Op.EQ, 0)
                        : start.apply(Op.REM, divisor).apply(Op.EQ, 0));
        assumptions.add(node.arg(0).apply(Op.LT, 0).apply(Op.NOT));
        if (Counters.isRemainder(node)) {
            return node.constant(Math.floorMod(counter.constant(), divisor)).apply(node.op(), node.arg(1));
        }
        return start.apply(node.op(), node.arg(1))
                .apply(Op.ADD, node.graph().iteration().apply(Op.MUL, counter.slope() / divisor))
                .apply(Op.ADD, Math.floorDiv(counter.constant(), divisor));
    }
}
