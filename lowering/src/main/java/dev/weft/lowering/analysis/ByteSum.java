package dev.weft.lowering.analysis;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The low byte of an integer as an XOR of a few I8 nodes, whatever casts lie between them.
 *
 * <pre>
 * (byte) (a[i] ^ (b[i] &amp; 255))    is    {a[i], b[i]}
 * </pre>
 */
public record ByteSum(Set<Node> terms) {
    /** Beyond this many steps, a node is its own only term. */
    private static final int MOST_NODES = 32;

    public static ByteSum of(Node value) {
        Set<Node> terms = new HashSet<>();
        Deque<Node> work = new ArrayDeque<>(List.of(value));
        for (int visited = 0; !work.isEmpty(); visited++) {
            Node node = work.pop();
            if (visited == MOST_NODES) {
                return new ByteSum(Set.of(value.byteAt(0)));
            } else if (node.is(Op.XOR) && node.type() != Type.I128) {
                work.addAll(node.args());
            } else if (keepsLowByte(node)) {
                work.push(node.arg(0));
            } else if (!terms.add(node.byteAt(0))) {
                terms.remove(node.byteAt(0));
            }
        }
        return new ByteSum(Set.copyOf(terms));
    }

    /** Whether a node is a byte of a cipher's block. */
    public static boolean isOfBlock(Node node) {
        return node.is(Op.BYTE) && node.arg(0).type() == Type.I128;
    }

    private static boolean keepsLowByte(Node node) {
        return switch (node.op()) {
            case TRUNC, SEXT, ZEXT -> node.arg(0).type().isInteger();
            case BYTE -> node.immediate() == 0 && node.arg(0).type().isInteger() && !isOfBlock(node);
            case AND -> node.arg(1).isConstant() && (byte) node.arg(1).immediate() == -1;
            default -> false;
        };
    }
}
