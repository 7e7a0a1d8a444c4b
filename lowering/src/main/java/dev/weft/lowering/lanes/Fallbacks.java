package dev.weft.lowering.lanes;

import dev.weft.lowering.analysis.Ranges;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.stream.Body;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Spells out, in shifts, masks and selects, the integer operations that a target lacks.
 *
 * <pre>
 * min(a, b)    =>    a &lt; b ? a : b
 * x * 10       =>    (x &lt;&lt; 3) + (x &lt;&lt; 1)
 * </pre>
 */
public final class Fallbacks {
    private static final long ALTERNATE_BITS = 0x5555_5555_5555_5555L;
    private static final long ALTERNATE_PAIRS = 0x3333_3333_3333_3333L;
    private static final long LOW_NIBBLES = 0x0F0F_0F0F_0F0F_0F0FL;

    private final Lanes lanes;

    private Fallbacks(Lanes lanes) {
        this.lanes = lanes;
    }

    public static Body run(Body body, Lanes lanes) {
        return body.map(Nodes.rewriter(new Fallbacks(lanes)::rewrite));
    }

    /** Whether multiplying by this takes at most two shifts and a sum. */
    static boolean isShiftAndAdd(Node factor, Type lane) {
        return factor.isConstant() && Long.bitCount(lane.unsigned(factor.immediate())) <= 2;
    }

    private Node rewrite(Node node) {
        if (node.isInvariant()
                || node.args().isEmpty()
                || !Ranges.isTracked(node.arg(0).type())) {
            return node;
        }
        Node x = node.arg(0);
        Node y = node.args().getLast();
        Type lane = x.type();
        boolean isShift = node.is(Op.MUL) && y.isConstant() && Long.bitCount(lane.unsigned(y.immediate())) == 1;
        if (lanes.supports(node.op(), lane) && !isShift) {
            return node;
        }
        return switch (node.op()) {
            case MUL -> isShiftAndAdd(y, lane) ? shiftAndAdd(x, lane.unsigned(y.immediate())) : node;
            case NEG -> x.constant(0).apply(Op.SUB, x);
            case ABS -> x.apply(Op.LT, 0).select(x.constant(0).apply(Op.SUB, x), x);
            case ULT -> x.apply(Op.XOR, lane.minValue()).apply(Op.LT, y.apply(Op.XOR, lane.minValue()));
            case MIN -> x.apply(Op.LT, y).select(x, y);
            case MAX -> x.apply(Op.LT, y).select(y, x);
            case UMIN -> rewrite(x.apply(Op.ULT, y)).select(x, y);
            case UMAX -> rewrite(x.apply(Op.ULT, y)).select(y, x);
            case BIT_COUNT -> bitCount(x);
            case LEADING_ZEROS -> leadingZeros(x);
            case REVERSE_BITS -> reverseBits(x);
            default -> node;
        };
    }

    private static Node shiftAndAdd(Node x, long factor) {
        long rest = factor & (factor - 1);
        Node lowest = x.apply(Op.SHL, Long.numberOfTrailingZeros(factor));
        return rest == 0 ? lowest : lowest.apply(Op.ADD, shiftAndAdd(x, rest));
    }

    private static Node bitCount(Node x) {
        Node pairs = x.apply(Op.SUB, x.apply(Op.USHR, 1).apply(Op.AND, ALTERNATE_BITS));
        Node nibbles = pairs.apply(Op.AND, ALTERNATE_PAIRS)
                .apply(Op.ADD, pairs.apply(Op.USHR, 2).apply(Op.AND, ALTERNATE_PAIRS));
        Node sum = nibbles.apply(Op.ADD, nibbles.apply(Op.USHR, 4)).apply(Op.AND, LOW_NIBBLES);
        for (int distance = 8; distance < x.type().bits(); distance *= 2) {
            sum = sum.apply(Op.ADD, sum.apply(Op.USHR, distance));
        }
        return sum.apply(Op.AND, 255);
    }

    private Node leadingZeros(Node x) {
        Node smeared = x;
        for (int distance = 1; distance < x.type().bits(); distance *= 2) {
            smeared = smeared.apply(Op.OR, smeared.apply(Op.USHR, distance));
        }
        return rewrite(smeared.apply(Op.NOT).apply(Op.BIT_COUNT));
    }

    private Node reverseBits(Node x) {
        List<Node> bytes =
                IntStream.range(0, x.type().bytes()).mapToObj(x::byteAt).toList();
        if (bytes.size() > 1) {
            return x.graph()
                    .concat(bytes.reversed().stream()
                            .map(b -> rewrite(b.apply(Op.REVERSE_BITS)))
                            .toList());
        }
        return swap(swap(swap(x, 4, LOW_NIBBLES), 2, ALTERNATE_PAIRS), 1, ALTERNATE_BITS);
    }

    private static Node swap(Node x, int distance, long low) {
        return x.apply(Op.USHR, distance)
                .apply(Op.AND, low)
                .apply(Op.OR, x.apply(Op.AND, low).apply(Op.SHL, distance));
    }
}
