package dev.weft.lowering.lanes;

import dev.weft.lowering.analysis.Ranges;
import dev.weft.lowering.analysis.Widths;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.stream.Body;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Undoes Java's promotion to int. Each operation moves to the narrowest lane that holds either all its values, or all
 * the bits that its users look at.
 *
 * <pre>
 * (byte) ((a &amp; 255) * 3 + (b &amp; 255) >> 2)    =>    trunc8((zext16(a) * 3 + zext16(b)) >>> 2)
 * </pre>
 *
 * An operation whose operands and users are all wide stays wide, since packing for it alone would only cost.
 */
public final class Narrowing {
    private final Lanes lanes;
    private final Ranges ranges = new Ranges();
    private final Widths widths = new Widths();
    private final LaneChooser chooser;
    /** The bits of each node that matter. Its replacement may have any others. */
    private final Map<Node, Long> demanded = new HashMap<>();
    /** The widest lane, in bytes, in which each node is used. */
    private final Map<Node, Integer> usedAt = new HashMap<>();

    private final Map<Node, LaneChooser.Choice> choices = new HashMap<>();
    private final Map<Node, Node> replacements = new HashMap<>();

    private Narrowing(Lanes lanes) {
        this.lanes = lanes;
        this.chooser = new LaneChooser(lanes, ranges);
    }

    public static Body run(Body body, Lanes lanes) {
        Narrowing narrowing = new Narrowing(lanes);
        List<Node> nodes = Nodes.reachable(body.roots(), node -> !node.isInvariant());
        body.roots().forEach(narrowing::demandAll);
        body.stores()
                .forEach(store ->
                        narrowing.demand(store.mask(), 1, store.value().type().bytes()));
        nodes.reversed().forEach(narrowing::plan);
        nodes.forEach(node -> narrowing.replacements.put(node, narrowing.rebuild(node)));
        return body.map(narrowing::replacement).map(Nodes.rewriter(narrowing::withoutIdleMask));
    }

    /** All of the node's users have been planned. */
    private void plan(Node node) {
        long bits = demanded.getOrDefault(node, 0L);
        int width = usedAt.getOrDefault(node, 1);
        if (isZero(node)) {
            return;
        }
        int floor = Math.max(lanes.minBytes(), Math.min(widths.of(node), width));
        LaneChooser.Choice choice = chooser.choose(node, bits, floor);
        if (choice != null) {
            choices.put(node, choice);
            for (int i = 0; i < node.args().size(); i++) {
                demand(node.arg(i), choice.operandBits().get(i), choice.lane().bytes());
            }
        } else if (node.type() == Type.BOOL && !node.op().isComparison()) {
            node.args().forEach(arg -> demand(arg, 1, width));
        } else if (isMove(node)) {
            planMove(node, bits, width);
        } else {
            node.args()
                    .forEach(arg -> demand(
                            arg,
                            -1,
                            node.is(Op.SELECT)
                                    ? node.type().bytes()
                                    : arg.type().bytes()));
        }
    }

    private void planMove(Node node, long bits, int width) {
        Node source = node.arg(0);
        switch (node.op()) {
            case BYTE -> demand(source, bits << (8 * node.immediate()), 1);
            case CONCAT -> {
                for (int i = 0; i < node.args().size(); i++) {
                    demand(node.arg(i), bits >>> (8 * i), 1);
                }
            }
            case SEXT -> demand(source, needsSign(node) ? bits | source.type().minValue() : bits, width);
            default -> demand(source, bits, Math.min(width, node.type().bytes()));
        }
    }

    private Node rebuild(Node node) {
        if (isZero(node)) {
            return node.constant(0);
        }
        List<Node> args = node.args().stream().map(this::replacement).toList();
        LaneChooser.Choice choice = choices.get(node);
        if (choice != null) {
            return choice.build().apply(args);
        }
        return node.is(Op.SEXT) && isMove(node) && !needsSign(node)
                ? args.getFirst().to(Op.ZEXT, node.type())
                : node.withArgs(args);
    }

    /** A mask may have become idle: after {@code >>> 4} on bytes, {@code & 15} is. */
    private Node withoutIdleMask(Node node) {
        boolean idle = node.is(Op.AND)
                && Ranges.isTracked(node.type())
                && node.arg(1).isConstant()
                && (ranges.of(node.arg(0)).bits() & ~node.arg(1).immediate()) == 0;
        return idle ? node.arg(0) : node;
    }

    private boolean isZero(Node node) {
        return Ranges.isTracked(node.type())
                && (demanded.getOrDefault(node, 0L) & ranges.of(node).bits()) == 0;
    }

    private boolean needsSign(Node extension) {
        long bits = demanded.getOrDefault(extension, 0L);
        return extension.arg(0).type().unsigned(bits) != bits;
    }

    private static boolean isMove(Node node) {
        return (node.is(Op.SEXT) || node.op().movesBytes())
                && Ranges.isTracked(node.type())
                && Ranges.isTracked(node.arg(0).type());
    }

    private Node replacement(Node node) {
        return replacements.getOrDefault(node, node);
    }

    private void demandAll(Node node) {
        demand(node, -1, node.type().bytes());
    }

    private void demand(Node node, long bits, int width) {
        demanded.merge(node, node.type().unsigned(bits), (a, b) -> a | b);
        usedAt.merge(node, width, Math::max);
    }
}
