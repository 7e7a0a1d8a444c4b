package dev.weft.lowering.addressing;

import dev.weft.lowering.analysis.Linear;
import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Replaces each counter and cursor by a formula in ITERATION, so that no iteration needs the one before it.
 *
 * <pre>
 * out[p++] = x; out[p++] = y;    =>    out[p0 + 2*ITERATION] = x; out[p0 + 2*ITERATION + 1] = y;
 * </pre>
 *
 * The step may be any invariant. The carried values stay in their places, but nothing reads those that were replaced.
 */
public final class Inductions {
    private Inductions() {}

    public static Loop run(Loop loop) {
        Map<Node, Node> formulas = formulas(loop);
        // One counter may be defined by another, as in j = i + 1.
        return formulas.isEmpty() ? loop : run(loop.map(Nodes.replacer(formulas)));
    }

    /** By the CARRIED nodes that they replace. */
    static Map<Node, Node> formulas(Loop loop) {
        Map<Node, Node> formulas = new HashMap<>();
        List<Node> inUse = Nodes.reachable(loop.roots());
        for (Loop.Carried carried : loop.carried()) {
            if (inUse.contains(carried.value())) {
                formula(carried).ifPresent(formula -> formulas.put(carried.value(), formula));
            }
        }
        return formulas;
    }

    private static Optional<Node> formula(Loop.Carried carried) {
        Node value = carried.value();
        if (carried.next().equals(value) || carried.next().equals(carried.initial())) {
            return Optional.of(carried.initial());
        }
        if (value.type() != Type.I32 && value.type() != Type.I64) {
            return Optional.empty();
        }
        Linear next = Linear.of(carried.next());
        Node iteration = Linear.iteration(value.graph(), value.type());
        Linear step = next.minus(Linear.of(value));
        if (step.equals(step.start())) {
            return Optional.of(carried.initial().apply(Op.ADD, iteration.apply(Op.MUL, step.toNode())));
        }
        Linear previous = next.plus(-next.slope());
        boolean inStep = next.isAffine() && previous.start().equals(Linear.of(carried.initial()));
        return inStep ? Optional.of(previous.toNode()) : Optional.empty();
    }
}
