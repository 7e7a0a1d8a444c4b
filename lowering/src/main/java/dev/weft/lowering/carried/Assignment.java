package dev.weft.lowering.carried;

import dev.weft.lowering.ir.Loop.Carried;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** {@code if (condition) variable = value}, where scalar code can work out the value from the iteration's number. */
record Assignment(Node condition, Node value) {
    /** More than this, such as the rounds of a cipher, is not worth computing a second time. */
    private static final int MOST_SCALAR_NODES = 100;

    /** A variable's update as such assignments, in program order; or none if it is anything else. */
    static List<Assignment> allOf(Carried carried) {
        List<Assignment> assignments = new ArrayList<>();
        Node rest = carried.next();
        while (!rest.equals(carried.value())) {
            if (!rest.is(Op.SELECT) || isScalar(rest.arg(1)) == isScalar(rest.arg(2))) {
                return List.of();
            }
            boolean ifTrue = isScalar(rest.arg(1));
            assignments.addFirst(
                    new Assignment(ifTrue ? rest.arg(0) : rest.arg(0).apply(Op.NOT), rest.arg(ifTrue ? 1 : 2)));
            rest = rest.arg(ifTrue ? 2 : 1);
        }
        return assignments;
    }

    /** Whether scalar code can compute the node for any iteration, even one that never ran. */
    static boolean isScalar(Node root) {
        Predicate<Node> varies = node -> !node.isInvariant();
        return !Nodes.reachesMoreThan(root, varies, MOST_SCALAR_NODES)
                && Nodes.reachable(List.of(root), varies).stream().allMatch(node -> switch (node.op()) {
                    case ITERATION, ADD, SUB, MUL, NEG, AND, OR, XOR, NOT, SHL, SHR, USHR, TRUNC, ZEXT, SEXT -> true;
                    default -> false;
                });
    }

    /** Such a node in some other iteration. */
    static Node at(Node scalar, Node iteration) {
        return Nodes.replacer(Map.of(scalar.graph().iteration(), iteration)).apply(scalar);
    }
}
