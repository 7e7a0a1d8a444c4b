package dev.weft.lowering.stream;

import dev.weft.lowering.analysis.Reciprocal;
import dev.weft.lowering.ir.Graph;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The least of some numbers of iterations. Rooms that shrink at one speed are compared first, and divided once. */
final class Limit {
    private static final long MAX_UNSIGNED = 0xFFFF_FFFFL;

    private final Graph graph;
    private final Map<Long, Set<Node>> distancesBySpeed = new LinkedHashMap<>();
    /** Whether some room is less than the greatest unsigned int, so that adding the first iteration cannot wrap. */
    private boolean bounded;

    Limit(Graph graph) {
        this.graph = graph;
    }

    void add(Comparison.Room room) {
        Node distance = room.distance().toNode();
        if (distance.type() == Type.I64) {
            distance = distance.apply(Op.UMIN, MAX_UNSIGNED - 1).to(Op.TRUNC, Type.I32);
        }
        bounded |= room.isProper() || room.speed() > 1 || room.distance().type() == Type.I64;
        distancesBySpeed
                .computeIfAbsent(room.speed(), _ -> new LinkedHashSet<>())
                .add(distance);
    }

    Limit and(Limit other) {
        Limit both = new Limit(graph);
        for (Limit limit : List.of(this, other)) {
            both.bounded |= limit.bounded;
            limit.distancesBySpeed.forEach((speed, distances) -> both.distancesBySpeed
                    .computeIfAbsent(speed, _ -> new LinkedHashSet<>())
                    .addAll(distances));
        }
        return both;
    }

    /** An unsigned I32. */
    Node count() {
        List<Node> rooms = new ArrayList<>();
        distancesBySpeed.forEach((speed, distances) -> rooms.add(divide(least(distances), speed)));
        Node further = least(rooms);
        return (bounded ? further : further.apply(Op.UMIN, MAX_UNSIGNED - 1)).apply(Op.ADD, 1);
    }

    private Node least(Collection<Node> nodes) {
        return nodes.stream().reduce((a, b) -> a.apply(Op.UMIN, b)).orElse(graph.int32(-1));
    }

    private static Node divide(Node distance, long speed) {
        if (Long.bitCount(speed) == 1) {
            return distance.apply(Op.USHR, Long.numberOfTrailingZeros(speed));
        }
        return Reciprocal.of(Type.I32, speed, MAX_UNSIGNED)
                .divideUnsigned(distance, (a, b) -> a.apply(Op.UMUL_HIGH, b));
    }
}
