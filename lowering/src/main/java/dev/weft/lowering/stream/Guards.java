package dev.weft.lowering.stream;

import dev.weft.lowering.analysis.Logic;
import dev.weft.lowering.branches.Masks;
import dev.weft.lowering.ir.Graph;
import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A loop's guards, sorted by when they can be tested: invariant ones once, affine ones as a limit on the iterations,
 * and the rest on the data of every step.
 *
 * <pre>
 * exit unless i &lt; n;  check i &lt;u a.length    =>    trips = n - i0;  safeTrips = min(trips, a.length - i0)
 * </pre>
 */
public final class Guards {
    /** One conjunct of a guard. Without a comparison it is invariant. */
    private record Test(
            boolean isExit, Node condition, @Nullable Comparison comparison) {}

    private final Graph graph;
    private final boolean hasDetours;
    private final List<Test> tests = new ArrayList<>();
    private final Set<Node> laneGuards = new LinkedHashSet<>();

    /** What is tested for a guard. */
    static List<Node> conjuncts(Loop.Guard guard) {
        return Logic.conjuncts(
                unmasks(guard)
                        ? guard.condition()
                        : Masks.shorten(withoutCounters(guard).holds()));
    }

    /** A check is made whatever its mask, since the reads that it protects are. */
    private static boolean unmasks(Loop.Guard guard) {
        return guard.kind() != Loop.Guard.Kind.EXIT
                && guard.kind() != Loop.Guard.Kind.DETOUR
                && !guard.condition().isConstant();
    }

    /** The guards are in program order. */
    public Guards(Graph graph, List<Loop.Guard> guards) {
        this.graph = graph;
        this.hasDetours = guards.stream().anyMatch(guard -> guard.kind() == Loop.Guard.Kind.DETOUR);
        for (Loop.Guard guard : guards) {
            boolean isExit = guard.kind() == Loop.Guard.Kind.EXIT;
            for (Node condition : conjuncts(guard)) {
                Comparison comparison =
                        Comparison.of(condition).filter(Comparison::isSlow).orElse(null);
                if (comparison != null || condition.isInvariant()) {
                    tests.add(new Test(isExit, condition, comparison));
                } else {
                    laneGuards.add(unmasks(guard) ? guard.mask().apply(Op.NOT).apply(Op.OR, condition) : condition);
                }
            }
        }
    }

    /** A detour that tests the data does so in every iteration, rather than have the kernel compare counters as well. */
    private static Loop.Guard withoutCounters(Loop.Guard guard) {
        if (guard.kind() != Loop.Guard.Kind.DETOUR
                || Comparison.of(guard.condition()).isPresent()) {
            return guard;
        }
        Node mask = Logic.conjuncts(guard.mask()).stream()
                .filter(part -> part.isInvariant() || Comparison.of(part).isEmpty())
                .reduce(guard.mask().graph().bool(true), (a, b) -> a.apply(Op.AND, b));
        return new Loop.Guard(guard.kind(), guard.condition(), mask, guard.line());
    }

    public List<Node> laneGuards() {
        return List.copyOf(laneGuards);
    }

    /** Without overlap checks. Where no exit is affine, {@code trips} is the greatest unsigned int. */
    public Entry entry() {
        Bounds bounds = new Bounds(tests.stream()
                .filter(test -> !test.isExit())
                .flatMap(test -> Optional.ofNullable(test.comparison()).stream())
                .toList());
        Set<Node> tripChecks = new LinkedHashSet<>();
        Set<Node> safetyChecks = new LinkedHashSet<>();
        List<Node> invariantChecks = new ArrayList<>();
        Limit exits = new Limit(graph);
        Limit checks = new Limit(graph);
        for (Test test : tests) {
            Comparison comparison = test.comparison();
            List<Node> atStart = new ArrayList<>();
            if (comparison == null) {
                atStart.add(test.condition());
            } else {
                for (Comparison merged : test.isExit() ? List.of(comparison) : bounds.merge(comparison)) {
                    atStart.add(merged.atStart());
                    (test.isExit() ? merged.rooms() : bounds.rooms(merged))
                            .forEach((test.isExit() ? exits : checks)::add);
                }
            }
            if (test.isExit() && needsEarlierChecks(test.condition())) {
                invariantChecks.forEach(check -> add(tripChecks, check));
            }
            atStart.forEach(check -> add(test.isExit() ? tripChecks : safetyChecks, check));
            if (test.condition().isInvariant()) {
                invariantChecks.addAll(atStart);
            }
            if (test.isExit() && comparison != null) {
                add(safetyChecks, meetsExactly(comparison));
            }
        }
        safetyChecks.removeAll(tripChecks);
        return new Entry(
                List.copyOf(tripChecks),
                exits.count(),
                List.copyOf(safetyChecks),
                exits.and(checks).count(),
                List.of(),
                hasDetours,
                false);
    }

    /** A counter that could step over the value that it must differ from has no count. */
    private Node meetsExactly(Comparison exit) {
        if (exit.op() != Op.EQ || exit.holds() || exit.rooms().isEmpty()) {
            return graph.bool(true);
        }
        Comparison.Room room = exit.rooms().getFirst();
        Node distance = room.distance().plus(1).toNode();
        if (Long.bitCount(room.speed()) == 1) {
            return distance.apply(Op.AND, room.speed() - 1).apply(Op.EQ, 0);
        }
        Limit limit = new Limit(graph);
        limit.add(room);
        return limit.count()
                .to(Op.ZEXT, distance.type())
                .apply(Op.MUL, room.speed())
                .apply(Op.EQ, distance);
    }

    /** Whether a condition reads more than the lengths of arrays that are at hand, for which a null check is enough. */
    private static boolean needsEarlierChecks(Node condition) {
        return Nodes.dependsOn(condition, node -> switch (node.op()) {
            case HOST -> !node.args().isEmpty();
            case LOAD -> true;
            case DIV, REM, UDIV -> !node.arg(1).isConstant();
            default -> false;
        });
    }

    private static void add(Set<Node> checks, Node check) {
        if (check.isConstant(1) || checks.contains(check)) {
            return;
        }
        for (Node node : Nodes.reachable(List.of(check))) {
            if (node.is(Op.LENGTH)) {
                checks.add(node.arg(0).apply(Op.EQ, 0).apply(Op.NOT));
            }
        }
        checks.add(check);
    }
}
