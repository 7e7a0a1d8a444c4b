package dev.weft.lowering.carried;

import dev.weft.lowering.analysis.Linear;
import dev.weft.lowering.carried.Result.Last;
import dev.weft.lowering.carried.Result.Recurrence;
import dev.weft.lowering.carried.Result.Reduction;
import dev.weft.lowering.ir.Graph;
import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * What becomes of each carried value: scalar code works it out from DONE where it can, and otherwise the kernel hands
 * it back.
 */
public final class Carries {
    private final Graph graph;
    private final Node done;
    private final List<Result> results = new ArrayList<>();
    private final List<Node> resume = new ArrayList<>();
    private final List<Node> conditions = new ArrayList<>();

    public Carries(Loop loop) {
        this.graph = loop.graph();
        this.done = graph.leaf(Op.DONE, Type.I32, 0);
        Map<Node, Node> originals = new HashMap<>();
        Set<Node> readElsewhere = readElsewhere(loop, originals);
        Map<Node, Node> resumed = new HashMap<>();
        for (Loop.Carried carried : loop.carried()) {
            if (!originals.containsKey(carried.value())) {
                resumed.put(carried.value(), resume(carried, readElsewhere.contains(carried.value())));
            }
        }
        for (Loop.Carried carried : loop.carried()) {
            Node original = originals.get(carried.value());
            Node value = Objects.requireNonNull(resumed.get(original == null ? carried.value() : original));
            resume.add(original == null ? value : unlessNoneDone(carried, value));
        }
    }

    public List<Result> results() {
        return results;
    }

    public List<Node> resume() {
        return resume;
    }

    /** What must hold in every iteration for the results to be exact. */
    public List<Node> conditions() {
        return conditions;
    }

    /**
     * The carried values that more than their own update reads.
     *
     * @param originals is told of each value that only keeps a copy of another
     */
    private static Set<Node> readElsewhere(Loop loop, Map<Node, Node> originals) {
        Set<Node> read =
                new HashSet<>(Nodes.reachable(loop.withCarried(List.of()).roots()));
        Set<Node> inUse = new HashSet<>(Nodes.reachable(loop.roots()));
        for (Loop.Carried carried : loop.carried()) {
            Optional<Loop.Carried> original = loop.carried().stream()
                    .filter(other -> other.next().equals(carried.next()) && inUse.contains(other.value()))
                    .findFirst();
            if (original.isPresent() && !inUse.contains(carried.value())) {
                originals.put(carried.value(), original.get().value());
            } else {
                Nodes.reachable(List.of(carried.next()), node -> !node.isInvariant()).stream()
                        .filter(node -> node.is(Op.CARRIED) && !node.equals(carried.value()))
                        .forEach(read::add);
            }
        }
        return read;
    }

    private Node resume(Loop.Carried carried, boolean readElsewhere) {
        Node next = carried.next();
        if (isScalar(next) && !readElsewhere) {
            return afterLastIteration(carried);
        }
        if (!readElsewhere) {
            if (!Nodes.dependsOn(next, carried.value()::equals)) {
                return add(new Last(carried.initial(), next));
            }
            Optional<Node> reduced = Reductions.find(carried)
                    .map(found -> reduce(carried, found))
                    .or(() -> lastAssignment(carried));
            if (reduced.isPresent()) {
                return reduced.get();
            }
        }
        return add(new Recurrence(carried.value(), carried.initial(), next));
    }

    private Node afterLastIteration(Loop.Carried carried) {
        Node next = carried.next();
        if (next.type() == Type.I32 || next.type() == Type.I64) {
            Linear form = Linear.of(next);
            if (form.isAffine() && form.start().plus(-form.slope()).equals(Linear.of(carried.initial()))) {
                return carried.initial()
                        .apply(Op.ADD, done.to(Op.ZEXT, next.type()).apply(Op.MUL, form.slope()));
            }
        }
        return unlessNoneDone(carried, at(next, done.apply(Op.SUB, 1)));
    }

    private Node reduce(Loop.Carried carried, Reductions.Found found) {
        conditions.addAll(found.conditions());
        Node total = add(found.reduction());
        Node finished = found.finish().apply(total);
        return finished.equals(total) ? total : unlessNoneDone(carried, finished);
    }

    /** For {@code if (c) last = i} and {@code if (c) found = true}, it is enough to know when c last held. */
    private Optional<Node> lastAssignment(Loop.Carried carried) {
        Node next = carried.next();
        if (!next.is(Op.SELECT) || !next.args().contains(carried.value())) {
            return Optional.empty();
        }
        boolean keptIfTrue = next.arg(1).equals(carried.value());
        Node assigns = keptIfTrue ? next.arg(0).apply(Op.NOT) : next.arg(0);
        Node assigned = next.arg(keptIfTrue ? 2 : 1);
        if (!isScalar(assigned) || Nodes.dependsOn(assigns, carried.value()::equals)) {
            return Optional.empty();
        }
        Node zero = graph.int32(0);
        if (assigned.isInvariant()) {
            Node ever = add(new Reduction(Op.OR, zero, assigns.select(graph.int32(1), zero)));
            return Optional.of(ever.apply(Op.EQ, 0).select(carried.initial(), assigned));
        }
        Node never = graph.int32(-1);
        Node last = add(new Reduction(Op.MAX, never, assigns.select(graph.iteration(), never)));
        return Optional.of(last.apply(Op.LT, 0).select(carried.initial(), at(assigned, last)));
    }

    private Node add(Result result) {
        results.add(result);
        Type type = result.type();
        boolean narrow = type.isInteger() && type.bytes() < Type.I32.bytes();
        Node handedBack = graph.leaf(Op.RESULT, narrow ? Type.I32 : type, results.size() - 1L);
        return narrow ? handedBack.to(Op.TRUNC, type) : handedBack;
    }

    private Node unlessNoneDone(Loop.Carried carried, Node value) {
        return done.apply(Op.EQ, 0).select(carried.initial(), value);
    }

    private Node at(Node node, Node iteration) {
        return Nodes.replacer(Map.of(graph.iteration(), iteration)).apply(node);
    }

    /** Whether scalar code can compute the node for any iteration, even one that never ran. */
    private static boolean isScalar(Node root) {
        return Nodes.reachable(List.of(root), node -> !node.isInvariant()).stream()
                .allMatch(node -> switch (node.op()) {
                    case ITERATION, ADD, SUB, MUL, NEG, AND, OR, XOR, NOT, SHL, SHR, USHR, TRUNC, ZEXT, SEXT -> true;
                    default -> false;
                });
    }
}
