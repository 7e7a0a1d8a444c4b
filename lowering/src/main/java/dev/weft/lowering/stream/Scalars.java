package dev.weft.lowering.stream;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Space;
import dev.weft.lowering.ir.Type;
import java.util.List;

/** What scalar code inside a kernel can do: integer arithmetic on the counters, on elements and on rows. */
public final class Scalars {
    private Scalars() {}

    public static boolean canCompute(Node root) {
        return Nodes.reachable(List.of(root), node -> !node.isInvariant()).stream()
                .allMatch(Scalars::hasCode);
    }

    /** Whether a node is {@code (array, index)}: an element of an array of references. */
    public static boolean isRow(Node node) {
        return node.is(Op.HOST) && node.type() == Type.REF && node.args().size() == 2;
    }

    private static boolean hasCode(Node node) {
        return switch (node.op()) {
            case ITERATION, ROUND, LENGTH, TRUNC, ZEXT, SEXT -> true;
            case ADD, SUB, MUL, NEG, AND, OR, XOR, NOT, SHL, SHR, USHR, MIN, MAX ->
                !node.type().isFloat();
            case SELECT -> node.type().isInteger();
            case EQ, LT, ULT -> !node.arg(0).type().isFloat();
            case LOAD ->
                node.space() != Space.RAW
                        && node.type() == node.space().element()
                        && node.type().isInteger();
            default -> isRow(node);
        };
    }
}
