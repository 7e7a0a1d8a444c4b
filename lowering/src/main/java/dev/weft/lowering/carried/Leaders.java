package dev.weft.lowering.carried;

import dev.weft.lowering.analysis.Logic;
import dev.weft.lowering.branches.Extremes;
import dev.weft.lowering.carried.Result.Candidate;
import dev.weft.lowering.carried.Result.Leader;
import dev.weft.lowering.carried.Result.Position;
import dev.weft.lowering.ir.Loop.Carried;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds a minimum or maximum that is read only to note where it was found. Each lane can then keep its own, with its
 * position, and the positions settle ties between lanes.
 *
 * <pre>
 * if (x > max) { max = x; at = i; }    =>    the leader of x, and at = i0 + its position
 * </pre>
 */
final class Leaders {
    private static final int MAX_CANDIDATES = 16;

    /** {@code key} against the best so far, which is {@code incumbent}. */
    private record Challenge(Op op, boolean winsTies, Node incumbent, Node key) {}

    private Leaders() {}

    /** Solves a value and all that follow it, or none of them. */
    static boolean solve(Carried best, List<Carried> followers, Handover handover) {
        List<Node> conditions = conditionsOf(followers.getFirst());
        if (best.value().type().bytes() < Integer.BYTES
                || conditions.isEmpty()
                || conditions.size() > MAX_CANDIDATES
                || !followers.stream()
                        .allMatch(follower -> conditionsOf(follower).equals(conditions))) {
            return false;
        }
        Optional<Leader> found = leader(best, conditions);
        found.ifPresent(leader -> {
            handover.resume(best, handover.ask(leader));
            Node position = handover.ask(new Position(leader));
            followers.forEach(follower -> handover.resume(follower, assignedAt(position, leader, follower)));
        });
        return found.isPresent();
    }

    /** A condition that reads the follower itself would keep it carried. */
    private static List<Node> conditionsOf(Carried follower) {
        List<Node> conditions =
                Assignment.allOf(follower).stream().map(Assignment::condition).toList();
        return Nodes.reachable(conditions).contains(follower.value()) ? List.of() : conditions;
    }

    private static Node assignedAt(Node position, Leader leader, Carried follower) {
        List<Assignment> assignments = Assignment.allOf(follower);
        Node candidate = position.apply(Op.AND, (1L << leader.candidateBits()) - 1);
        Node value = assignments.getFirst().value();
        for (int i = 1; i < assignments.size(); i++) {
            value = candidate.apply(Op.EQ, i).select(assignments.get(i).value(), value);
        }
        Node iteration = position.apply(Op.USHR, leader.candidateBits());
        return position.apply(Op.LT, 0).select(follower.initial(), Assignment.at(value, iteration));
    }

    /** Replays the conditions, to see that the value takes a key just when one of them holds. */
    private static Optional<Leader> leader(Carried best, List<Node> conditions) {
        Predicate<Node> isFree = node -> !Nodes.dependsOn(node, best.value()::equals);
        List<Node> spellings = List.of(best.value());
        List<Challenge> challenges = new ArrayList<>();
        List<Candidate> candidates = new ArrayList<>();
        for (Node condition : conditions) {
            List<Node> parts = Logic.conjuncts(condition);
            List<Node> tests = parts.stream().filter(isFree.negate()).toList();
            Challenge challenge = tests.size() == 1 ? challenge(tests.getFirst(), spellings) : null;
            if (challenge == null || !isFree.test(challenge.key())) {
                return Optional.empty();
            }
            Node enters =
                    parts.stream().filter(isFree).reduce(condition.graph().bool(true), (a, b) -> a.apply(Op.AND, b));
            challenges.add(challenge);
            candidates.add(new Candidate(enters, challenge.key()));
            spellings = spellings(challenge, condition, enters);
        }
        Challenge first = challenges.getFirst();
        boolean alike =
                challenges.stream().allMatch(each -> each.op() == first.op() && each.winsTies() == first.winsTies());
        return alike && spellings.contains(best.next())
                ? Optional.of(new Leader(first.op(), first.winsTies(), best.initial(), List.copyOf(candidates)))
                : Optional.empty();
    }

    /** A negated comparison of floats holds for NaN, and so is no order. */
    private static @Nullable Challenge challenge(Node condition, List<Node> incumbents) {
        boolean negated = condition.is(Op.NOT);
        Node test = negated ? condition.arg(0) : condition;
        if (!test.op().isComparison()
                || test.is(Op.EQ)
                || (negated && test.arg(0).type().isFloat())) {
            return null;
        }
        int side = incumbents.contains(test.arg(0)) ? 0 : 1;
        boolean greater = (side == 0) != negated;
        Op op = test.is(Op.ULT) ? (greater ? Op.UMAX : Op.UMIN) : (greater ? Op.MAX : Op.MIN);
        return incumbents.contains(test.arg(side))
                ? new Challenge(op, negated || test.is(Op.LE), test.arg(side), test.arg(1 - side))
                : null;
    }

    /** The ways to write the best key after a challenge. For floats, Math.max is not one of them. */
    private static List<Node> spellings(Challenge challenge, Node condition, Node enters) {
        Node incumbent = challenge.incumbent();
        Node chosen = condition.select(challenge.key(), incumbent);
        if (chosen.type().isFloat()) {
            return List.of(chosen);
        }
        return List.of(
                chosen,
                Extremes.rewriter().apply(chosen),
                enters.select(incumbent.apply(challenge.op(), challenge.key()), incumbent));
    }
}
