package dev.weft.lowering.carried;

import dev.weft.lowering.analysis.Logic;
import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Loop.Carried;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Space;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.target.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * Keeps the key of the best element so far in a variable, where the source reads it again in each iteration.
 *
 * <pre>
 * if (a[i] > a[best]) best = i;    =>    key = a[best] before the loop;  if (a[i] > key) { key = a[i]; best = i; }
 * </pre>
 */
public final class RememberedKeys {
    private RememberedKeys() {}

    /** The new checks are stricter than Java's, so they need a scalar loop to fall back on. */
    public static Loop run(Loop loop, Target target) {
        Loop current = loop;
        for (int i = 0; i < loop.carried().size() && !target.finishesEveryTrip(); i++) {
            current = remember(current, i).orElse(current);
        }
        return current;
    }

    private static Optional<Loop> remember(Loop loop, int number) {
        Carried index = loop.carried().get(number);
        List<Assignment> assignments = Assignment.allOf(index);
        if (assignments.size() != 1) {
            return Optional.empty();
        }
        return Logic.atoms(List.of(assignments.getFirst().condition())).stream()
                .filter(test -> test.op().isComparison())
                .flatMap(test -> test.args().stream())
                .filter(operand -> variesOnlyWith(operand, index.value()) && readsUnwrittenMemory(operand, loop))
                .findFirst()
                .flatMap(key -> remember(loop, index, assignments.getFirst(), key));
    }

    private static Optional<Loop> remember(Loop loop, Carried index, Assignment assignment, Node key) {
        UnaryOperator<Node> atFirst = Nodes.replacer(Map.of(index.value(), index.initial()));
        UnaryOperator<Node> atAssigned = Nodes.replacer(Map.of(index.value(), assignment.value()));
        // The index is always its first value or an assigned one, so a check of all those covers it.
        List<Loop.Guard> guards = new ArrayList<>();
        for (Loop.Guard guard : loop.guards()) {
            if (guard.kind() == Loop.Guard.Kind.CHECK && variesOnlyWith(guard.condition(), index.value())) {
                guards.add(Loop.Guard.check(atFirst.apply(guard.condition()), guard.line()));
                guards.add(Loop.Guard.check(atAssigned.apply(guard.condition()), guard.line()));
            } else {
                guards.add(guard);
            }
        }
        // The front end leaves out a check that it has proved, but only for the iterations that read.
        for (Node load : loadsOf(key)) {
            Node length = loop.graph().make(Op.LENGTH, Type.I32, load.arg(0));
            guards.add(Loop.Guard.check(
                    atFirst.apply(load.arg(1).apply(Op.ULT, length)),
                    loop.origin().line()));
        }
        Node kept = loop.graph().leaf(Op.CARRIED, key.type(), loop.carried().size());
        List<Carried> carried = new ArrayList<>(loop.carried());
        carried.add(new Carried(kept, atFirst.apply(key), assignment.condition().select(atAssigned.apply(key), kept)));
        Loop remembering = loop.withGuards(guards).withCarried(carried).map(Nodes.replacer(Map.of(key, kept)));
        return new Readers(remembering).isRead(index) ? Optional.empty() : Optional.of(remembering);
    }

    private static boolean variesOnlyWith(Node root, Node value) {
        return !root.isInvariant()
                && Nodes.reachable(List.of(root), node -> !node.isInvariant()).stream()
                        .allMatch(node -> node.equals(value)
                                || (!node.args().isEmpty() && !node.is(Op.ENTRY) && !node.is(Op.LOOKUP)));
    }

    private static boolean readsUnwrittenMemory(Node key, Loop loop) {
        List<Node> loads = loadsOf(key);
        return !loads.isEmpty()
                && loads.stream()
                        .allMatch(load -> load.space() != Space.RAW
                                && load.arg(0).isInvariant()
                                && load.type() == load.space().element()
                                && loop.stores().stream()
                                        .noneMatch(store -> store.space().mayAlias(load.space())));
    }

    private static List<Node> loadsOf(Node key) {
        return Nodes.reachable(List.of(key), node -> !node.isInvariant()).stream()
                .filter(node -> node.is(Op.LOAD))
                .toList();
    }
}
