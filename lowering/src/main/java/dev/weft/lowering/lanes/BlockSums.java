package dev.weft.lowering.lanes;

import dev.weft.lowering.analysis.ByteSum;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.stream.Body;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Makes one operation of the 16 that XOR a cipher's block with other bytes on its way to memory. They then stay in the
 * block's own lanes.
 *
 * <pre>
 * out[k] = byte(block, k) ^ in[k]    =&gt;    out[k] = byte(block ^ concat(in[0], ..., in[15]), k)
 * </pre>
 */
public final class BlockSums {
    private static final int BYTES = Type.I128.bytes();

    private BlockSums() {}

    public static Body run(Body body) {
        List<Body.Store> stores = body.stores().stream()
                .filter(store -> store.value().type() == Type.I8)
                .sorted(Comparator.comparingInt(Body.Store::stream).thenComparingInt(Body.Store::offset))
                .toList();
        Map<ByteSum, Node> bytes = new HashMap<>();
        for (int first = 0; first + BYTES <= stores.size(); first += BYTES) {
            combine(
                    stores.subList(first, first + BYTES).stream()
                            .map(store -> ByteSum.of(store.value()))
                            .toList(),
                    bytes);
        }
        return bytes.isEmpty()
                ? body
                : body.map(Nodes.rewriter(
                        node -> node.type() == Type.I8 ? bytes.getOrDefault(ByteSum.of(node), node) : node));
    }

    /** Any way of sharing out the terms is right. Sorting them by their source keeps each operand in one piece. */
    private static void combine(List<ByteSum> sums, Map<ByteSum, Node> bytes) {
        int count = sums.getFirst().terms().size();
        if (count < 2
                || !sums.stream()
                        .allMatch(sum -> sum.terms().size() == count
                                && sum.terms().stream().anyMatch(ByteSum::isOfBlock))) {
            return;
        }
        Comparator<Node> bySource = Comparator.comparing(Node::op)
                .thenComparingLong(term -> term.is(Op.MEMBER)
                        ? term.immediate()
                        : term.is(Op.BYTE) ? term.arg(0).id() : 0)
                .thenComparingInt(Node::id);
        List<List<Node>> terms = sums.stream()
                .map(sum -> sum.terms().stream().sorted(bySource).toList())
                .toList();
        Node block = IntStream.range(0, count)
                .mapToObj(i -> terms.getFirst()
                        .getFirst()
                        .graph()
                        .concat(terms.stream().map(each -> each.get(i)).toList()))
                .reduce((a, b) -> a.apply(Op.XOR, b))
                .orElseThrow();
        IntStream.range(0, BYTES).forEach(i -> bytes.put(sums.get(i), block.byteAt(i)));
    }
}
