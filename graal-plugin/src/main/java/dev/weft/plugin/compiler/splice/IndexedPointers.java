package dev.weft.plugin.compiler.splice;

import dev.weft.lowering.analysis.Slopes;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Stream;
import dev.weft.lowering.ir.Type;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Where the pointer of an indexed stream can be moved along, and need not be computed afresh. */
final class IndexedPointers {
    private IndexedPointers() {}

    /** For each ITERATION or ROUND that moves the stream evenly: by how many bytes, as an invariant I64. */
    static Map<Node, Node> steps(Stream stream) {
        Map<Node, Node> steps = new LinkedHashMap<>();
        for (Node counter : Nodes.reachable(List.of(stream.start()))) {
            if ((counter.is(Op.ITERATION) || counter.is(Op.ROUND)) && !Slopes.moves(stream.memory(), counter)) {
                Slopes.of(stream.start(), counter)
                        .ifPresent(slope -> steps.put(
                                counter,
                                slope.to(Op.SEXT, Type.I64)
                                        .apply(Op.MUL, stream.space().element().bytes())));
            }
        }
        return steps;
    }
}
