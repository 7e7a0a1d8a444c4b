package dev.weft.intrinsics.affine;

import dev.weft.intrinsics.bits.KnownTables;
import dev.weft.lowering.ir.Graph;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Origin;
import dev.weft.lowering.ir.Space;
import dev.weft.lowering.ir.Stream;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.stream.Body;
import dev.weft.lowering.stream.Entry;
import dev.weft.lowering.stream.Nest;
import java.util.List;
import java.util.Map;

/** Bodies that store one value. Stream 0 is a table, and the others are data. */
final class Bodies {
    private Bodies() {}

    static Body storing(Node value) {
        return storing(value, Map.of());
    }

    static Body storing(Node value, Map<Node, Origin.Table> tables) {
        Graph graph = value.graph();
        Node trips = graph.int32(1000);
        Stream data = new Stream(Space.BYTES, graph.leaf(Op.HOST, Type.REF, 1), graph.int32(0), 8, 8);
        return new Body(
                graph,
                new KnownTables(tables),
                new Entry(List.of(), trips, List.of(), trips, List.of(), false, false),
                List.of(new Stream(Space.BYTES, table(graph), graph.int32(0), 0, 256), data),
                List.of(new Body.Store(1, 0, value, graph.bool(true), 0)),
                List.of(),
                List.of(),
                List.of(),
                Integer.MAX_VALUE,
                List.of(),
                Nest.NONE);
    }

    static Node table(Graph graph) {
        return graph.leaf(Op.HOST, Type.REF, 0);
    }

    static Node stored(Body body) {
        return body.stores().getFirst().value();
    }

    static List<Op> operations(Node root) {
        return Nodes.reachable(List.of(root), node -> !node.args().isEmpty()).stream()
                .map(Node::op)
                .toList();
    }
}
