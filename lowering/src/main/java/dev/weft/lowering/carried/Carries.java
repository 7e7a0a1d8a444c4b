package dev.weft.lowering.carried;

import dev.weft.lowering.analysis.Linear;
import dev.weft.lowering.carried.Result.Last;
import dev.weft.lowering.carried.Result.Recurrence;
import dev.weft.lowering.carried.Result.Reduction;
import dev.weft.lowering.ir.Graph;
import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Loop.Carried;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.target.Target;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What becomes of each carried value: scalar code works it out from DONE where it can, and otherwise the kernel hands
 * it back.
 *
 * @param resume for each carried value, as in a body
 * @param conditions what must hold in every iteration for the results to be exact
 */
public record Carries(List<Result> results, List<Node> resume, List<Node> conditions) {

    public static Carries of(Loop loop, Target target) {
        Map<Node, Map.Entry<Carried, Integer>> bytesOfWords = Words.parts(loop);
        Set<Node> read = Set.copyOf(Nodes.reachable(loop.roots()));
        Map<Boolean, List<Carried>> byIsPart = loop.carried().stream()
                .collect(Collectors.partitioningBy(carried -> !read.contains(carried.value())
                        && Words.isExtendedByte(carried)
                        && bytesOfWords.containsKey(carried.next().arg(0))));
        Handover handover = solve(loop.withCarried(byIsPart.getOrDefault(false, List.of())), target);
        for (Carried part : byIsPart.getOrDefault(true, List.of())) {
            Map.Entry<Carried, Integer> source =
                    Objects.requireNonNull(bytesOfWords.get(part.next().arg(0)));
            Node word = handover.valueOf(source.getKey().value());
            handover.resumeIfAnyDone(
                    part,
                    word.byteAt(source.getValue())
                            .to(part.next().op(), part.value().type()));
        }
        return new Carries(
                List.copyOf(handover.results()),
                loop.carried().stream()
                        .map(carried -> handover.valueOf(carried.value()))
                        .toList(),
                List.copyOf(handover.conditions()));
    }

    private static Handover solve(Loop loop, Target target) {
        Readers readers = new Readers(loop);
        Handover handover = new Handover(loop.graph());
        // An assumption needs a scalar loop to fall back on.
        LinearUpdates linear = new LinearUpdates(handover, !target.finishesEveryTrip());
        for (Carried carried : loop.carried()) {
            List<Carried> followers = readers.followersOf(carried);
            if (!followers.isEmpty() && followers.stream().noneMatch(handover::has)) {
                boolean unused = linear.solve(carried, followers) || Leaders.solve(carried, followers, handover);
            }
        }
        for (Carried carried : loop.carried()) {
            if (readers.originalOf(carried).isEmpty()
                    && !handover.has(carried)
                    && (readers.isRead(carried) || !solveAlone(carried, handover, linear))) {
                handover.resume(
                        carried, handover.ask(new Recurrence(carried.value(), carried.initial(), carried.next())));
            }
        }
        for (Carried copy : loop.carried()) {
            readers.originalOf(copy).ifPresent(original -> handover.resumeIfAnyDone(copy, handover.valueOf(original)));
        }
        return handover;
    }

    /** For a value that nothing else reads. */
    private static boolean solveAlone(Carried carried, Handover handover, LinearUpdates linear) {
        if (Assignment.isScalar(carried.next())) {
            afterLastIteration(carried, handover);
            return true;
        }
        if (!Nodes.dependsOn(carried.next(), carried.value()::equals)) {
            handover.resume(carried, handover.ask(new Last(carried.initial(), carried.next())));
            return true;
        }
        return reduce(carried, handover) || lastAssignment(carried, handover) || linear.solve(carried, List.of());
    }

    private static void afterLastIteration(Carried carried, Handover handover) {
        Node next = carried.next();
        Node done = handover.done();
        if (next.type() == Type.I32 || next.type() == Type.I64) {
            Linear form = Linear.of(next);
            if (form.isAffine() && form.start().plus(-form.slope()).equals(Linear.of(carried.initial()))) {
                handover.resume(
                        carried,
                        carried.initial()
                                .apply(Op.ADD, done.to(Op.ZEXT, next.type()).apply(Op.MUL, form.slope())));
                return;
            }
        }
        handover.resumeIfAnyDone(carried, Assignment.at(next, done.apply(Op.SUB, 1)));
    }

    private static boolean reduce(Carried carried, Handover handover) {
        Optional<Reductions.Found> reduction = Reductions.find(carried);
        reduction.ifPresent(found -> {
            found.conditions().forEach(handover::require);
            handover.resumeFrom(carried, found.reduction(), found.finish());
        });
        return reduction.isPresent();
    }

    /** For {@code if (c) last = i} and {@code if (c) found = true}, it is enough to know when c last held. */
    private static boolean lastAssignment(Carried carried, Handover handover) {
        List<Assignment> assignments = Assignment.allOf(carried);
        if (assignments.size() != 1 || Nodes.dependsOn(assignments.getFirst().condition(), carried.value()::equals)) {
            return false;
        }
        Node assigns = assignments.getFirst().condition();
        Node assigned = assignments.getFirst().value();
        Graph graph = assigned.graph();
        if (assigned.isInvariant()) {
            Node zero = graph.int32(0);
            Node ever = handover.ask(new Reduction(Op.OR, zero, assigns.select(graph.int32(1), zero)));
            handover.resume(carried, ever.apply(Op.EQ, 0).select(carried.initial(), assigned));
        } else {
            Node never = graph.int32(-1);
            Node last = handover.ask(new Reduction(Op.MAX, never, assigns.select(graph.iteration(), never)));
            handover.resume(carried, last.apply(Op.LT, 0).select(carried.initial(), Assignment.at(assigned, last)));
        }
        return true;
    }
}
