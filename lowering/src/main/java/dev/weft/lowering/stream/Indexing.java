package dev.weft.lowering.stream;

import dev.weft.lowering.Outcome;
import dev.weft.lowering.analysis.Linear;
import dev.weft.lowering.analysis.Ranges;
import dev.weft.lowering.analysis.Slopes;
import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Loop.Guard;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Makes indexed streams and inner loops safe. What the entry cannot test for the whole run, scalar code in the kernel
 * tests for each step or round, before it reads.
 *
 * <pre>
 * sum += rows[k][j]    =&gt;    entry:  0 &lt;u rows.length,  count-1 &lt;u rows.length
 *                            round:  rows[k] != null,  j &lt;u rows[k].length,  rows[k] != out
 * </pre>
 */
final class Indexing {
    /** A step of the greatest length, at a stride of less than this, spans less than an int. */
    private static final int MOST_SLOPE = (1 << 30) / Nest.MOST_ITERATIONS;

    /** The guards that are left for the entry and for the lanes, and the kernel's scalar code. */
    record Split(List<Guard> guards, Nest nest) {}

    private record Element(Node memory, Linear position) {}

    private final Loop loop;
    private final List<Nest.Inner> inners;
    private final List<Group> groups;
    private final List<Group> indexed;
    private final RoundEnds ends;
    private final Node iteration;

    /** The varying nodes of addresses and counts. */
    private final Set<Node> steering;

    private final Set<Nest.Check> checks = new LinkedHashSet<>();

    /** @param groups all the loop's accesses */
    Indexing(InnerLoops nest, List<Group> groups) {
        this.loop = nest.loop();
        this.inners = nest.counts();
        this.groups = groups;
        this.indexed = groups.stream().filter(Group::isIndexed).toList();
        this.ends = new RoundEnds(new Nest(inners, List.of()));
        this.iteration = loop.graph().iteration();
        List<Node> roots = new ArrayList<>();
        inners.forEach(inner -> roots.add(inner.count()));
        indexed.forEach(group -> roots.addAll(
                List.of(group.lowest().memory(), group.lowest().position().toNode())));
        this.steering = new HashSet<>(Nodes.reachable(roots, node -> !node.isInvariant()));
    }

    Outcome<Split> split() {
        if (inners.isEmpty() && indexed.isEmpty()) {
            return Outcome.done(new Split(loop.guards(), Nest.NONE));
        }
        if (!loop.origin().allowsRowReads()
                && Nodes.reachable(loop.roots(), node -> !node.isInvariant()).stream()
                        .anyMatch(Scalars::isRow)) {
            return Outcome.declined(0, "it moves from one row to another, which under this collector a kernel cannot");
        }
        Optional<Node> shared = sharedMemory();
        if (shared.isPresent()) {
            return Outcome.declined(
                    0,
                    "it may read or write the elements of %s that other iterations write"
                            .formatted(loop.origin().name(shared.get())));
        }
        // In the kernel these come first, since they make every read safe. At the entry the loop's own guards do that.
        List<Guard> added = new ArrayList<>();
        safety().forEach(condition -> place(Guard.check(condition, loop.origin().line()), added));
        List<Guard> guards = new ArrayList<>();
        Set<Element> covered = indexed.stream()
                .flatMap(group -> group.accesses().stream())
                .map(access ->
                        new Element(access.place().memory(), access.place().position()))
                .collect(Collectors.toSet());
        for (Guard guard : loop.guards()) {
            List<Node> conditions = Guards.conjuncts(guard);
            if (guard.mask().loops() == 0 && conditions.stream().noneMatch(this::concernsKernel)) {
                guards.add(guard);
                continue;
            }
            for (Node condition : conditions) {
                if (!isBoundOf(condition, covered)) {
                    place(new Guard(guard.kind(), condition, loop.graph().bool(true), guard.line()), guards);
                }
            }
        }
        guards.addAll(added);
        return guards.stream()
                .filter(guard -> guard.condition().loops() != 0)
                .findFirst()
                .map(guard -> Outcome.<Split>declined(guard.line(), "the data decides whether its inner loop throws"))
                .orElseGet(() -> Outcome.done(new Split(guards, new Nest(inners, List.copyOf(checks)))));
    }

    private static boolean isBoundOf(Node condition, Set<Element> elements) {
        return condition.is(Op.ULT)
                && condition.arg(1).is(Op.LENGTH)
                && elements.contains(new Element(condition.arg(1).arg(0), Linear.of(condition.arg(0))));
    }

    /** Adds to the kernel's checks what it can test, and the rest to a list. */
    private void place(Guard guard, List<Guard> others) {
        for (Node condition : ends.of(guard.condition())) {
            if (concernsKernel(condition) && Scalars.canCompute(condition) && guard.kind() != Guard.Kind.EXIT) {
                checks.add(new Nest.Check(condition, lanes(condition, others)));
            } else {
                others.add(new Guard(guard.kind(), condition, guard.mask(), guard.line()));
            }
        }
    }

    /** Whether a condition is about addresses and counts, and more than the entry can work out. */
    private boolean concernsKernel(Node condition) {
        if (condition.isInvariant()
                || Comparison.of(condition).filter(Comparison::isSlow).isPresent()) {
            return false;
        }
        return condition.loops() != 0
                || (Scalars.canCompute(condition)
                        && !Nodes.dependsOn(
                                condition,
                                node -> node.is(Op.LOAD) && !node.isInvariant() && !steering.contains(node)));
    }

    private Nest.Check.Lanes lanes(Node condition, List<Guard> entry) {
        if (!Slopes.moves(condition, iteration)) {
            return Nest.Check.Lanes.FIRST;
        }
        boolean isRange = condition.is(Op.ULT)
                && condition.arg(0).type() == Type.I32
                && !Slopes.moves(condition.arg(1), iteration)
                && new Ranges().of(condition.arg(1)).isNonNegative();
        Optional<Node> slope = isRange ? Slopes.of(condition.arg(0), iteration) : Optional.empty();
        slope.ifPresent(
                each -> entry.add(Guard.check(isModest(each), loop.origin().line())));
        return slope.isPresent() ? Nest.Check.Lanes.ENDS : Nest.Check.Lanes.ALL;
    }

    private static Node isModest(Node slope) {
        return slope.apply(Op.ADD, MOST_SLOPE).apply(Op.ULT, 2 * MOST_SLOPE);
    }

    /** Each comes after those that make its own reads safe. */
    private Set<Node> safety() {
        Set<Node> conditions = new LinkedHashSet<>();
        Map<Node, Group> groupOf = new HashMap<>();
        indexed.forEach(group -> group.accesses().stream()
                .filter(access -> !access.isStore())
                .forEach(access -> groupOf.put(access.node(), group)));
        for (Node node : Nodes.reachable(loop.roots(), node -> !node.isInvariant())) {
            Group group = groupOf.get(node);
            if (group != null) {
                conditions.addAll(inBounds(group));
            } else if (Scalars.isRow(node)) {
                conditions.addAll(List.of(
                        differs(node.arg(0), node.constant(0)), node.arg(1).apply(Op.ULT, length(node.arg(0)))));
            } else if (node.is(Op.LENGTH)) {
                conditions.add(differs(node.arg(0), node.arg(0).constant(0)));
            }
        }
        for (Group group : indexed) {
            conditions.addAll(inBounds(group));
            if (!group.stores().isEmpty()) {
                Node stride =
                        Slopes.of(group.lowest().position().toNode(), iteration).orElseThrow();
                conditions.add(stride.apply(Op.ADD, group.extent() - 1)
                        .apply(Op.ULT, 2 * group.extent() - 1)
                        .apply(Op.NOT));
            }
            rivals(group).forEach(other -> conditions.add(differs(group.lowest().memory(), other)));
        }
        return conditions;
    }

    /** One comparison, unless two can be merged with others at the entry. */
    private List<Node> inBounds(Group group) {
        Node memory = group.lowest().memory();
        Linear lowest = group.lowest().position();
        Node length = length(memory);
        Node exists = differs(memory, memory.constant(0));
        Node first = lowest.toNode().apply(Op.ULT, length);
        if (group.extent() == 1 || ends.of(first).stream().noneMatch(this::concernsKernel)) {
            return List.of(
                    exists, first, lowest.plus(group.extent() - 1).toNode().apply(Op.ULT, length));
        }
        return List.of(
                exists,
                lowest.toNode()
                        .apply(Op.ULT, length.apply(Op.SUB, group.extent() - 1).apply(Op.MAX, 0)));
    }

    /** The memory that an indexed group must keep out of, since no distance between the two is known. */
    private List<Node> rivals(Group group) {
        return groups.stream()
                .filter(other -> !other.equals(group)
                        && other.lowest().space().mayAlias(group.lowest().space())
                        && !(other.stores().isEmpty() && group.stores().isEmpty()))
                .map(other -> other.lowest().memory())
                .toList();
    }

    private Optional<Node> sharedMemory() {
        return indexed.stream()
                .filter(group -> rivals(group).contains(group.lowest().memory()))
                .map(group -> group.lowest().memory())
                .findFirst();
    }

    private static Node differs(Node a, Node b) {
        return a.apply(Op.EQ, b).apply(Op.NOT);
    }

    private static Node length(Node array) {
        return array.graph().make(Op.LENGTH, Type.I32, array);
    }
}
