package dev.weft.intrinsics.sha;

import dev.weft.lowering.ir.Graph;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.ShaStep;
import dev.weft.lowering.target.ShaLanes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Puts words into nodes of four, and remembers which words can be had from such nodes. */
final class Registers {
    /** In a list of lanes: one that holds no word. */
    static final int ZERO = -1;

    private final Graph graph;
    private final Words words;
    private final ShaLanes lanes;
    private final Map<Word, Node> computed = new HashMap<>();

    Registers(Graph graph, Words words, ShaLanes lanes) {
        this.graph = graph;
        this.words = words;
        this.lanes = lanes;
    }

    ShaLanes lanes() {
        return lanes;
    }

    /** For each node of the code that the registers hold, its lane. */
    Map<Node, Node> replacements() {
        Map<Node, Node> replacements = new HashMap<>();
        words.byNode().forEach((node, word) -> replacements.compute(node, (_, _) -> computed.get(word)));
        return replacements;
    }

    /** The order says which of the words each lane gets. */
    Node pack(List<Word> inputs, List<Integer> order) {
        List<Node> bytes = new ArrayList<>();
        for (int index : order) {
            Node word = index == ZERO
                    ? graph.int32(0)
                    : byVectorUnit(words.node(inputs.get(index)).orElseThrow());
            IntStream.range(0, Integer.BYTES).forEach(i -> bytes.add(word.byteAt(i)));
        }
        return graph.concat(bytes);
    }

    List<Node> schedule(Compression compression, ShaStep step, List<Integer> order) {
        List<Node> groups = new ArrayList<>();
        for (int at = 0; at < compression.schedule().size(); at += 4) {
            List<Word> four = compression.schedule().subList(at, at + 4);
            if (at < Hash.BLOCK_WORDS) {
                groups.add(pack(four, order));
            } else {
                groups.add(step.apply(
                        groups.subList(groups.size() - 4, groups.size()).toArray(Node[]::new)));
                unpack(groups.getLast(), order, four::get);
            }
        }
        return groups;
    }

    /** Notes a part of the state after the rounds, both as it is and with its first value added. */
    void finish(Compression compression, Node first, Node last, List<Integer> order) {
        unpack(last, order, compression.last()::get);
        unpack(ShaStep.ADD_WORDS.apply(first, last), order, compression::chained);
    }

    /** Scalar code would read a loop's 64 constants one by one. */
    private Node byVectorUnit(Node word) {
        return word.is(Op.LOAD) && word.isInvariant() && word.storesBefore() == 0
                ? graph.entry(word.type(), word.space(), word.arg(0), word.arg(1))
                : word;
    }

    private void unpack(Node register, List<Integer> order, IntFunction<Word> word) {
        for (int lane = 0; lane < order.size(); lane++) {
            if (order.get(lane) != ZERO) {
                List<Node> bytes = IntStream.range(lane * Integer.BYTES, (lane + 1) * Integer.BYTES)
                        .mapToObj(register::byteAt)
                        .toList();
                computed.put(word.apply(order.get(lane)), graph.concat(bytes));
            }
        }
    }
}
