package dev.weft.lowering.cost;

import dev.weft.lowering.analysis.Counters;
import dev.weft.lowering.analysis.Logic;
import dev.weft.lowering.ir.InnerLoop;
import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.target.ScalarRates;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.ToDoubleFunction;

/** One iteration of C2's scalar code for a loop, as the profile has it run. */
final class ScalarLoop {
    /** A guess: a profile counts how often a branch goes its rarer way, but not how well the core foresees that. */
    private static final double SURPRISES_PER_RARER_WAY = 0.2;

    /** C2 turns a branch around no more integer operations than this into a conditional move. */
    private static final double MOST_MOVED_OPERATIONS = 3;

    /** To C2's limit on unrolling, a slow operation such as a division is no larger than this. */
    private static final double LARGEST_OPERATION = 2;

    /** C2 splits an inner loop in three, and works out the limits of each, every time that it starts. */
    private static final double INNER_LOOP_CYCLES = 5;

    /** A core has room for about this many rounds, so a loop of fewer overlaps with the next iteration's. */
    private static final double ROUNDS_IN_FLIGHT = 16;

    private static final double LOOP_OPERATIONS = 3;
    private static final double OPERATIONS_PER_CHECK = 1.5;

    private final Loop loop;
    private final List<Node> nodes;
    private final Set<Node> addresses;
    private final Demand demand;
    private final List<Node> rounds;

    /** The loop is as it was lifted. */
    ScalarLoop(Loop loop) {
        // C2 removes the checks of counters, but not those of data, and folds most positions into addressing modes.
        Set<Node> counting = Counters.among(loop.roots());
        this.loop = loop.withGuards(loop.guards().stream()
                .filter(guard -> !guard.condition().isInvariant() && !counting.contains(guard.condition()))
                .toList());
        this.nodes = loop.origin().runsOnce()
                ? fromElements(this.loop)
                : Nodes.reachable(this.loop.roots(), node -> !node.isInvariant());
        this.addresses = Counters.among(Counters.positions(loop));
        this.demand = new Demand(this.loop, nodes);
        this.rounds = nodes.stream().filter(node -> node.is(Op.ROUND)).toList();
    }

    /** In straight-line code nothing varies, and all that is not computed from an element is taken for an index. */
    private static List<Node> fromElements(Loop code) {
        Set<Node> data = new LinkedHashSet<>();
        for (Node node : Nodes.reachable(code.roots())) {
            if (node.is(Op.LOAD) || node.args().stream().anyMatch(data::contains)) {
                data.add(node);
            }
        }
        return List.copyOf(data);
    }

    /** The varying nodes that C2 has code for. */
    List<Node> nodes() {
        return nodes;
    }

    /** Whether an index comes from the data. */
    boolean looksUp() {
        return nodes.stream().anyMatch(node -> node.is(Op.LOAD) && demand.has(node.arg(1)));
    }

    /** The size of that code, as C2's limit on unrolling sees it. */
    double size() {
        return operations(node -> Math.min(Timings.scalarWeight(node), LARGEST_OPERATION));
    }

    double cycles(ScalarRates rates) {
        return cycles(rates, 0);
    }

    /** The same for code that counts, polls and checks every index in each iteration, as Graal's does. */
    double checkedCycles(ScalarRates rates) {
        double accesses = loop.stores().size()
                + nodes.stream()
                        .filter(node -> node.is(Op.LOAD))
                        .mapToDouble(node -> runs(node.loops()))
                        .sum();
        return cycles(rates, LOOP_OPERATIONS + OPERATIONS_PER_CHECK * accesses);
    }

    private double cycles(ScalarRates rates, double overhead) {
        double operations = overhead + operations(node -> demand.of(node) * Timings.scalarWeight(node));
        double loads = operations(node -> node.is(Op.LOAD) ? demand.of(node) : 0);
        double stores = loop.stores().stream().mapToDouble(demand::of).sum();
        double throughput = Math.max(
                (operations + stores) / rates.operations(), Math.max(loads / rates.loads(), stores / rates.stores()));
        double starts = rounds.stream()
                .mapToDouble(round -> runs(InnerLoop.of(round).enclosing()))
                .sum();
        return Math.max(throughput, Math.max(latency(), innerLatency()))
                + INNER_LOOP_CYCLES * starts
                + Timings.MISPREDICTION * mispredictions();
    }

    /** How often one iteration runs the body of an inner loop. */
    private double runs(int path) {
        return rounds.stream()
                .filter(round -> (InnerLoop.of(round).path() & ~path) == 0)
                .mapToDouble(InnerLoop::likelyRounds)
                .reduce(1, (a, b) -> a * b);
    }

    private double innerLatency() {
        return nodes.stream()
                .filter(node -> node.is(Op.FINAL))
                .mapToDouble(last -> {
                    double runs = runs(InnerLoop.of(last).path());
                    return Timings.chain(InnerLoop.partialOf(last), last.arg(1), Timings::scalarLatency)
                            * runs
                            * Math.min(1, runs / (2 * ROUNDS_IN_FLIGHT));
                })
                .reduce(0, Math::max);
    }

    private double operations(ToDoubleFunction<Node> weight) {
        return nodes.stream()
                .filter(node -> !addresses.contains(node))
                .mapToDouble(node -> weight.applyAsDouble(node) * runs(node.loops()))
                .sum();
    }

    /** The longest chain from a carried value to its next one. Counters do not count, since C2 unrolls. */
    private double latency() {
        return loop.carried().stream()
                .filter(carried -> !isCounter(carried))
                .mapToDouble(carried -> Timings.chain(
                        carried.value(), carried.next(), node -> demand.of(node) * Timings.scalarLatency(node)))
                .max()
                .orElse(0);
    }

    private static boolean isCounter(Loop.Carried carried) {
        Node next = carried.next();
        return next.is(Op.ADD)
                && next.arg(0).equals(carried.value())
                && next.arg(1).isConstant();
    }

    private double mispredictions() {
        List<Node> conditions = new ArrayList<>();
        loop.stores().forEach(store -> conditions.add(store.mask()));
        nodes.stream().filter(this::isBranch).forEach(select -> conditions.add(select.arg(0)));
        double rarerWays = 0;
        for (Node test : Logic.atoms(conditions)) {
            double probability = loop.origin().probability(test).orElse(0.5);
            // A core learns the pattern of a test that is the same for every output.
            rarerWays += test.loops() != 0 ? 0 : demand.of(test) * Math.min(probability, 1 - probability);
        }
        return SURPRISES_PER_RARER_WAY * rarerWays;
    }

    /** Whether a node is a select that stays a branch in C2's code. */
    private boolean isBranch(Node select) {
        if (!select.is(Op.SELECT)
                || Logic.atoms(List.of(select.arg(0))).stream()
                        .anyMatch(test -> loop.origin().probability(test).isEmpty())) {
            return false;
        }
        List<Node> skippable = Nodes.reachable(
                select.args().subList(1, 3), node -> demand.has(node) && demand.of(node) < demand.of(select));
        return select.type().isFloat()
                || skippable.stream().mapToDouble(Timings::scalarWeight).sum() > MOST_MOVED_OPERATIONS;
    }
}
