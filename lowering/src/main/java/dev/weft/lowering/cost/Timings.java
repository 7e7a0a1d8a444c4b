package dev.weft.lowering.cost;

import dev.weft.lowering.arithmetic.Floats;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** What single operations take. */
public final class Timings {
    /** Graal's time for scalar code, over C2's. */
    static final double GRAAL_SLOWDOWN = 1 / 0.7;

    /** From a vector store to a load that lies within it. */
    static final double FORWARDING = 9;

    /** A load that needs bytes from anywhere else as well waits until the store has reached the cache. */
    static final double FAILED_FORWARDING = 18;

    static final double MISPREDICTION = 15;

    private Timings() {}

    /** How many simple operations a node is worth in scalar code. */
    static double scalarWeight(Node node) {
        if (node.is(Op.DIV) && Floats.byPowerOfTwo(node) != null) {
            return 1;
        }
        return switch (node.op()) {
            case CARRIED, ITERATION, ROUND, PARTIAL, FINAL, TRUNC, ZEXT, SEXT, BYTE -> 0;
            case NOT -> node.type() == Type.BOOL ? 0 : 1;
            case DIV, REM, UDIV, SQRT -> node.type().isInteger() && node.arg(1).isConstant() ? 5 : 16;
            case REVERSE_BITS -> 12;
            case MUL -> node.type().isFloat() ? 1 : 2;
            case CONVERT, SELECT, MIN, MAX -> 2;
            default -> 1;
        };
    }

    static double scalarLatency(Node node) {
        return switch (node.op()) {
            case TRUNC, ZEXT, SEXT, BYTE -> 0.5;
            case LOAD -> 5;
            case DIV, REM, UDIV, SQRT -> 10;
            case FMA -> 4;
            default -> node.type().isFloat() || node.is(Op.MUL) ? 3 : 1;
        };
    }

    public static double vectorLatency(Node node) {
        return node.type().isFloat() || node.is(Op.MUL) ? 4 : node.is(Op.AFFINE) ? 3 : 1;
    }

    /** The longest way from one node to another, or 0 if the second does not depend on the first. */
    static double chain(Node from, Node to, ToDoubleFunction<Node> latency) {
        Map<Node, Double> ready = new HashMap<>(Map.of(from, 0.0));
        for (Node node : Nodes.reachable(List.of(to), node -> node.id() > from.id())) {
            for (Node arg : node.args()) {
                Double start = ready.get(arg);
                if (start != null) {
                    ready.merge(node, start + latency.applyAsDouble(node), Math::max);
                }
            }
        }
        return ready.getOrDefault(to, 0.0);
    }
}
