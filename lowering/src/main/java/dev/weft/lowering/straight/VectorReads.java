package dev.weft.lowering.straight;

import dev.weft.lowering.analysis.Place;
import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * In straight-line code every value is invariant, and so would be left to scalar code. This hands the reads of
 * neighbouring elements to the vector unit, and with them all that is computed from them. A read that an index or a
 * guard needs stays scalar, as does one that has no neighbour.
 *
 * <pre>
 * load(a, p) + load(a, p + 1) * load(w, 0)    =>    entry(a, p) + entry(a, p + 1) * load(w, 0)
 * </pre>
 */
public final class VectorReads {
    private VectorReads() {}

    public static Loop run(Loop loop) {
        if (!loop.origin().runsOnce()) {
            return loop;
        }
        List<Node> nodes = Nodes.reachable(loop.roots());
        Set<Node> scalar = new HashSet<>(Nodes.reachable(neededByScalarCode(loop, nodes)));
        Map<Node, Node> entries = new HashMap<>();
        nodes.stream()
                .filter(node -> node.is(Op.LOAD) && !scalar.contains(node))
                .collect(
                        Collectors.groupingBy(load -> Place.of(load).family(), LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .filter(neighbours -> neighbours.size() > 1)
                .flatMap(List::stream)
                .forEach(load ->
                        entries.put(load, loop.graph().entry(load.type(), load.space(), load.arg(0), load.arg(1))));
        return loop.map(Nodes.replacer(entries));
    }

    private static List<Node> neededByScalarCode(Loop loop, List<Node> nodes) {
        List<Node> needed = new ArrayList<>();
        loop.guards().forEach(guard -> needed.add(guard.holds()));
        loop.stores().forEach(store -> needed.addAll(List.of(store.memory(), store.position())));
        loop.carried().forEach(carried -> needed.add(carried.initial()));
        for (Node node : nodes) {
            if (node.is(Op.LOAD) || node.is(Op.ENTRY) || node.is(Op.HOST) || node.type() == Type.REF) {
                needed.addAll(node.args());
            }
        }
        return needed;
    }
}
