package dev.weft.lowering.carried;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Arithmetic modulo some number. A variable that each iteration cuts down to its remainder need be cut down only once,
 * after the loop.
 */
sealed interface Ring permits Wrapping, Remainders {
    /** The type to compute in: I32 or I64. */
    Type type();

    /** A number as a value of that type. */
    default Node widen(Node number) {
        return resize(number, type());
    }

    /**
     * A node that is congruent to an update and never cuts down. It reads each state as {@link #widen} gives it.
     *
     * @param states the variables, which have no other stand-in
     */
    Optional<Node> uncut(Node next, Set<Node> states);

    /** The variable's value, from one that is congruent to it. */
    Node cut(Node total);

    static Node resize(Node number, Type type) {
        return number.to(type.bytes() < number.type().bytes() ? Op.TRUNC : Op.ZEXT, type);
    }

    /** The nodes of an expression that depend on some states, arguments first. */
    static Set<Node> dependents(Node root, Set<Node> states) {
        Set<Node> dependents = new LinkedHashSet<>();
        for (Node node : Nodes.reachable(List.of(root), node -> !node.isInvariant())) {
            if (states.contains(node) || node.args().stream().anyMatch(dependents::contains)) {
                dependents.add(node);
            }
        }
        return dependents;
    }
}
