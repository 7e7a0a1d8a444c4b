package dev.weft.lowering.analysis;

import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Loop.Carried;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Which of a loop's carried values feed which nodes. One walk answers for all, however many a cipher has. */
public final class Feeds {
    private static final BitSet NONE = new BitSet();

    private final List<Carried> carried;

    /** The numbers of the CARRIED nodes behind each node. */
    private final Map<Node, BitSet> sources = new HashMap<>();

    public Feeds(Loop loop) {
        this.carried = loop.carried();
        List<Node> roots = loop.withTableChecks(List.of()).roots();
        for (Node node : Nodes.reachable(roots, each -> !each.isInvariant())) {
            BitSet behind = new BitSet();
            if (node.is(Op.CARRIED)) {
                behind.set((int) node.immediate());
            }
            node.args().forEach(arg -> behind.or(sources.getOrDefault(arg, NONE)));
            sources.put(node, behind);
        }
    }

    public boolean feeds(Carried value, Node node) {
        return sources.getOrDefault(node, NONE).get((int) value.value().immediate());
    }

    /** The values that feed a value and are fed by it, within one iteration. It is among them if it feeds itself. */
    public List<Carried> partnersOf(Carried value) {
        return carried.stream()
                .filter(other -> feeds(value, other.next()) && feeds(other, value.next()))
                .toList();
    }

    /** The nodes on the way from some values to their next ones. */
    public List<Node> between(List<Carried> values) {
        BitSet numbers = new BitSet();
        values.forEach(value -> numbers.set((int) value.value().immediate()));
        return Nodes.reachable(values.stream().map(Carried::next).toList(), node -> sources.getOrDefault(node, NONE)
                .intersects(numbers));
    }

    /** Those that any of some values feeds. */
    public List<Node> fedBy(List<Carried> values) {
        return sources.keySet().stream()
                .filter(node -> values.stream().anyMatch(value -> feeds(value, node)))
                .toList();
    }
}
