package dev.weft.plugin.compiler.lift;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** {@code y - x} as a constant plus multiples of nodes, so that {@code (p + n) - (p + 1)} is seen not to vary. */
final class Difference {
    private final Map<Node, Long> terms = new HashMap<>();
    private final Type type;
    private long constant;

    Difference(Node y, Node x) {
        type = x.type();
        add(y, 1);
        add(x, -1);
        terms.values().removeIf(factor -> type.wrap(factor) == 0);
    }

    boolean isConstant() {
        return terms.isEmpty();
    }

    boolean isInvariant() {
        return terms.keySet().stream().allMatch(Node::isInvariant);
    }

    long constant() {
        return type.wrap(constant);
    }

    Optional<Node> onlyTerm() {
        return terms.keySet().stream().filter(_ -> terms.size() == 1).findFirst();
    }

    /** The terms, if they are invariants that each count once; or else none. */
    Set<Node> unknowns() {
        return isInvariant() && terms.values().stream().allMatch(factor -> Math.abs(factor) == 1)
                ? terms.keySet()
                : Set.of();
    }

    /** The one unknown, with the constant that it must be for the difference to have a value; or nothing. */
    Optional<Map.Entry<Node, Node>> solveFor(long value) {
        return terms.entrySet().stream()
                .filter(term -> terms.size() == 1 && Math.abs(term.getValue()) == 1)
                .map(term -> Map.entry(term.getKey(), term.getKey().constant((value - constant) * term.getValue())))
                .findFirst();
    }

    private void add(Node node, long factor) {
        if (node.isConstant()) {
            constant += factor * node.immediate();
        } else if (node.is(Op.ADD) || node.is(Op.SUB)) {
            add(node.arg(0), factor);
            add(node.arg(1), node.is(Op.ADD) ? factor : -factor);
        } else if (node.is(Op.MUL) && node.arg(1).isConstant()) {
            add(node.arg(0), factor * node.arg(1).immediate());
        } else if (node.is(Op.SHL) && node.arg(1).isConstant()) {
            add(node.arg(0), factor << node.arg(1).immediate());
        } else {
            terms.merge(node, factor, Long::sum);
        }
    }
}
