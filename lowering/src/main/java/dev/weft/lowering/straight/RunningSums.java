package dev.weft.lowering.straight;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.stream.Body;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Where each stored value adds something to the one before it, computes them all in a logarithmic number of levels. In
 * each level, the second half of every block gets the total of the first. An invariant start is added last, since it
 * usually is the result of the call before.
 *
 * <pre>
 * b[0] = s + x0;  b[1] = b[0] + x1;    =>    p = x0 + x1;  q = x2 + x3;
 * b[2] = b[1] + x2;  b[3] = b[2] + x3;       b = (x0, p, p + x2, p + q) + s
 * </pre>
 */
public final class RunningSums {
    private static final int FEWEST_SUMS = 4;
    private static final int MOST_TERMS_ADDED = 8;

    private RunningSums() {}

    public static Body run(Body body) {
        if (!body.runsOnce()) {
            return body;
        }
        List<Node> stored = body.stores().stream().map(Body.Store::value).toList();
        Map<Node, Node> sums = new HashMap<>();
        for (int from = 0; from + 1 < stored.size(); ) {
            Node second = stored.get(from + 1);
            List<Node> steps = Trees.isAssociative(second)
                    ? steps(second.op(), stored.subList(from, stored.size()))
                    : List.of(stored.get(from));
            if (steps.size() >= FEWEST_SUMS) {
                List<Node> prefixes = prefixes(second.op(), steps);
                for (int i = 0; i < steps.size(); i++) {
                    sums.put(stored.get(from + i), prefixes.get(i));
                }
            }
            from += steps.size();
        }
        return body.map(Nodes.replacer(sums));
    }

    /** The first value, and what each next one adds to the one before, for as long as they go on so. */
    private static List<Node> steps(Op op, List<Node> values) {
        List<Node> steps = new ArrayList<>(List.of(values.getFirst()));
        for (int i = 1; i < values.size(); i++) {
            Optional<Node> step = without(op, values.get(i), values.get(i - 1), MOST_TERMS_ADDED);
            if (step.isEmpty()) {
                break;
            }
            steps.add(step.get());
        }
        return steps;
    }

    /** What is left of a sum when one of its terms is taken out. */
    private static Optional<Node> without(Op op, Node sum, Node term, int depth) {
        for (int side = 0; side < 2 && sum.is(op) && sum.id() > term.id() && depth > 0; side++) {
            Node other = sum.arg(1 - side);
            Optional<Node> rest = sum.arg(side).equals(term)
                    ? Optional.of(other)
                    : without(op, sum.arg(side), term, depth - 1).map(part -> part.apply(op, other));
            if (rest.isPresent()) {
                return rest;
            }
        }
        return Optional.empty();
    }

    private static List<Node> prefixes(Op op, List<Node> steps) {
        List<Node> sums = new ArrayList<>(steps);
        Node first = steps.getFirst();
        Optional<Node> start =
                first.is(op) ? first.args().stream().filter(Node::isInvariant).findFirst() : Optional.empty();
        start.flatMap(term -> without(op, first, term, 1)).ifPresent(rest -> sums.set(0, rest));
        for (int half = 1; half < sums.size(); half *= 2) {
            for (int i = 0; i < sums.size(); i++) {
                if ((i & half) != 0) {
                    int lastOfFirstHalf = i - i % half - 1;
                    sums.set(i, sums.get(i).apply(op, sums.get(lastOfFirstHalf)));
                }
            }
        }
        start.ifPresent(term -> sums.replaceAll(sum -> sum.apply(op, term)));
        return sums;
    }
}
