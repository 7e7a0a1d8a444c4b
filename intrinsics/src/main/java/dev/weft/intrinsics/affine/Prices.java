package dev.weft.intrinsics.affine;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.target.Target;
import java.util.Collection;
import java.util.List;

/**
 * Roughly how many instructions a node takes for as many iterations as a register has bytes. This only picks between
 * spellings of one value: the pipeline prices the finished kernel.
 */
record Prices(Target target) {
    private static final int UNSUPPORTED = 1000;
    private static final int NIBBLE_ENTRIES = 16;

    int of(Node node) {
        if (node.args().isEmpty() || node.isInvariant() || node.is(Op.REINTERPRET)) {
            return 0;
        }
        Op op = node.op();
        Type lane = op.isComparison() ? node.arg(0).type() : node.type();
        int registers = Math.max(1, lane.bytes());
        if (op == Op.TRUNC || op == Op.BYTE) {
            // Bytes in memory are picked as they are loaded; computed ones must be collected from wide lanes.
            return node.arg(0).is(Op.MEMBER) ? registers : node.arg(0).type().bytes();
        }
        return switch (op) {
            case ZEXT, SEXT, CONCAT, AND, OR, XOR, NOT, SELECT -> registers;
            // Without byte shifts, a wider one needs a mask too.
            case SHL, SHR, USHR -> lane == Type.I8 && !target.shiftsByLane(lane) ? 2 : registers;
            case LOOKUP -> {
                int entries = node.args().size() - 1;
                yield entries > target.maxTableEntries() ? UNSUPPORTED : 2 * Math.ceilDiv(entries, NIBBLE_ENTRIES) - 1;
            }
            default -> target.supports(op, lane) ? registers : UNSUPPORTED;
        };
    }

    /** The price of everything between some given nodes and a root. */
    int between(Collection<Node> given, Node root) {
        return Nodes.reachable(List.of(root), node -> !given.contains(node)).stream()
                .mapToInt(this::of)
                .sum();
    }
}
