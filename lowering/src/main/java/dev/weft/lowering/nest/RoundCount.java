package dev.weft.lowering.nest;

import dev.weft.lowering.analysis.Linear;
import dev.weft.lowering.ir.InnerLoop;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * How many rounds an inner loop runs.
 *
 * @param conditions under which the loop really ends after {@code count} rounds, if that is a small positive number
 */
record RoundCount(Node count, List<Node> conditions) {

    /** A variable that each round adds the same amount to. */
    record Counter(Node initial, Node step) {
        Node after(Node rounds) {
            return Linear.of(initial.apply(Op.ADD, rounds.apply(Op.MUL, step))).toNode();
        }
    }

    /**
     * @param stays the condition for another round
     * @param counters by their PARTIAL nodes
     */
    static Optional<RoundCount> of(InnerLoop loop, Node stays, Map<Node, Counter> counters) {
        boolean holds = !stays.is(Op.NOT);
        Node test = holds ? stays : stays.arg(0);
        if (!test.op().isComparison()
                || test.arg(0).type() != Type.I32
                || loop.holds(test.arg(0)) == loop.holds(test.arg(1))) {
            return Optional.empty();
        }
        boolean leftMoves = loop.holds(test.arg(0));
        Node moving = test.arg(leftMoves ? 0 : 1);
        Node bound = test.arg(leftMoves ? 1 : 0);
        UnaryOperator<Node> first = inRound(moving.constant(0), counters);
        Node start = first.apply(moving);
        Linear form = Linear.of(moving);
        Linear step =
                Linear.of(inRound(moving.constant(1), counters).apply(moving)).minus(Linear.of(start));
        boolean isAffine =
                form.terms().keySet().stream().allMatch(term -> !loop.holds(term) || counters.containsKey(term));
        if (!isAffine || !step.terms().isEmpty() || step.constant() == 0 || step.constant() == Integer.MIN_VALUE) {
            return Optional.empty();
        }
        long speed = Math.abs(step.constant());
        Linear distance = Linear.of(bound).minus(Linear.of(start)).times(Long.signum(step.constant()));
        if (test.is(Op.EQ)) {
            return holds || speed != 1 ? Optional.empty() : Optional.of(new RoundCount(distance.toNode(), List.of()));
        }
        boolean approachesBound = (step.constant() > 0) == (leftMoves == holds);
        if (!approachesBound) {
            return Optional.empty();
        }
        Node further = distance.plus(holds ? -1 : 0).toNode();
        Node quotient = Long.bitCount(speed) == 1
                ? further.apply(Op.USHR, Long.numberOfTrailingZeros(speed))
                : further.apply(Op.UDIV, speed);
        Node count = Linear.of(quotient).plus(1).toNode();
        // Any other counter could wrap as it passes its bound.
        boolean meetsBound = holds && speed == 1;
        Node ends = meetsBound
                ? stays.graph().bool(true)
                : inRound(count, counters).apply(stays).apply(Op.NOT);
        return Optional.of(new RoundCount(count, List.of(first.apply(stays), ends)));
    }

    /** A function that fills in the counters' values after so many rounds. */
    static UnaryOperator<Node> inRound(Node rounds, Map<Node, Counter> counters) {
        Map<Node, Node> values = new HashMap<>();
        counters.forEach((partial, counter) -> values.put(partial, counter.after(rounds)));
        return Nodes.replacer(values);
    }
}
