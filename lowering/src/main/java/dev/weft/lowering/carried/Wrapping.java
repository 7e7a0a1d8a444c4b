package dev.weft.lowering.carried;

import dev.weft.lowering.analysis.Range;
import dev.weft.lowering.analysis.Ranges;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * Arithmetic modulo a power of two, which is what casts and masks leave of it.
 *
 * <pre>
 * sum = (short) ((sum + a &amp; 0xFFFF) + b);    =>    sum + a + b, and one cast after the loop
 * </pre>
 *
 * @param core what {@code next} is before its last casts and masks
 * @param bits how many low bits of the core they keep
 */
record Wrapping(Node next, Node core, int bits) implements Ring {

    /** The update is of an integer. */
    static Wrapping of(Node next) {
        Node core = next;
        int bits = next.type().bits();
        while (bitsKeptBy(core) > 0) {
            bits = Math.min(bits, bitsKeptBy(core));
            core = core.arg(0);
        }
        return new Wrapping(next, core, bits);
    }

    /** How many low bits a cast or mask copies, where it copies no others; or 0. */
    private static int bitsKeptBy(Node node) {
        return switch (node.op()) {
            case TRUNC -> Ranges.isTracked(node.arg(0).type()) ? node.type().bits() : 0;
            case ZEXT, SEXT -> node.arg(0).type().bits();
            case AND -> {
                long mask = node.arg(1).immediate();
                yield node.arg(1).isConstant() && Range.upTo(mask) == mask ? Long.bitCount(mask) : 0;
            }
            default -> 0;
        };
    }

    @Override
    public Type type() {
        return bits > Integer.SIZE ? Type.I64 : Type.I32;
    }

    /** The narrowest type that has all the bits. */
    Type lane() {
        return Type.integer(Integer.highestOneBit(2 * Math.ceilDiv(bits, Byte.SIZE) - 1));
    }

    @Override
    public Optional<Node> uncut(Node update, Set<Node> states) {
        Map<Node, Node> uncut = new HashMap<>();
        UnaryOperator<Node> operand = node -> uncut.containsKey(node) ? uncut.get(node) : widen(node);
        for (Node node : Ring.dependents(update, states)) {
            if (!Ranges.isTracked(node.type()) || node.type().bits() < bits) {
                return Optional.empty();
            }
            if (states.contains(node)) {
                uncut.put(node, widen(node));
            } else if (bitsKeptBy(node) >= bits) {
                uncut.put(node, operand.apply(node.arg(0)));
            } else if (node.is(Op.SELECT)) {
                uncut.put(node, node.arg(0).select(operand.apply(node.arg(1)), operand.apply(node.arg(2))));
            } else if (node.is(Op.SHL) && node.arg(1).isConstant()) {
                uncut.put(
                        node,
                        operand.apply(node.arg(0))
                                .apply(Op.MUL, 1L << node.arg(1).immediate()));
            } else if (node.op().keepsLowBits()) {
                uncut.put(
                        node,
                        node.graph()
                                .make(
                                        node.op(),
                                        type(),
                                        node.args().stream().map(operand).toList(),
                                        0));
            } else {
                return Optional.empty();
            }
        }
        return Optional.ofNullable(uncut.get(update));
    }

    @Override
    public Node cut(Node total) {
        return Nodes.replacer(Map.of(core, Ring.resize(total, core.type()))).apply(next);
    }
}
