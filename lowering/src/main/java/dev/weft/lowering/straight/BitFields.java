package dev.weft.lowering.straight;

import dev.weft.lowering.ir.Graph;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.straight.Bits.Bit;
import dev.weft.lowering.straight.Bits.Other;
import dev.weft.lowering.straight.Bits.Read;
import dev.weft.lowering.stream.Body;
import dev.weft.lowering.target.Target;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * An unpacker spells a field that straddles two words unlike the others, so its lanes cannot share instructions. This
 * follows each bit back to memory, and gives all fields one form, whatever the words' size and byte order.
 *
 * <pre>
 * in[0] >>> 30 | (in[1] &amp; 7) &lt;&lt; 2    =>    concat(byte 3 of in[0], byte 0 of in[1], any, any) >>> 6 &amp; 31
 * </pre>
 */
public final class BitFields {
    /** Consecutive bits of some bytes, from the least significant. */
    private record Field(List<Node> bytes, int shift, int width, Read first) {}

    private BitFields() {}

    public static Body run(Body body, Target target) {
        if (!body.runsOnce()) {
            return body;
        }
        Bits bits = new Bits(node -> node.is(Op.MEMBER) ? node.type().bits() : 0);
        Map<Node, Field> fields = new LinkedHashMap<>();
        for (Node node : Nodes.reachable(body.roots(), each -> !each.isInvariant())) {
            field(bits.of(node)).ifPresent(field -> fields.put(node, field));
        }
        // A packer only masks its words.
        if (2
                        * fields.values().stream()
                                .filter(field -> field.first().index() > 0)
                                .count()
                <= fields.size()) {
            return body;
        }
        Map<Node, Node> forms = new HashMap<>();
        fields.forEach((node, field) -> Stream.of(Type.I16, Type.I32, Type.I64)
                .filter(lane -> lane.bytes() >= node.type().bytes() && target.shiftsByLane(lane))
                .findFirst()
                .ifPresent(lane -> forms.put(node, form(field, lane).to(Op.TRUNC, node.type()))));
        return body.map(Nodes.replacer(forms));
    }

    private static Node form(Field field, Type lane) {
        List<Node> bytes = field.bytes();
        Node value = padded(bytes.subList(0, Math.min(bytes.size(), lane.bytes())), lane)
                .apply(Op.USHR, field.shift());
        if (bytes.size() > lane.bytes()) {
            value = value.apply(
                    Op.OR, padded(List.of(bytes.getLast()), lane).apply(Op.SHL, lane.bits() - field.shift()));
        }
        return value.apply(Op.AND, -1L >>> -field.width());
    }

    private static Node padded(List<Node> bytes, Type lane) {
        Graph graph = bytes.getFirst().graph();
        List<Node> all = new ArrayList<>(bytes);
        all.addAll(Collections.nCopies(lane.bytes() - bytes.size(), graph.leaf(Op.UNDEFINED, Type.I8, 0)));
        return graph.concat(all);
    }

    /** Whole bytes in their places are no field, since a shuffle alone gives those. */
    private static Optional<Field> field(List<Bit> bits) {
        List<Read> reads = bits.stream()
                .takeWhile(Read.class::isInstance)
                .map(Read.class::cast)
                .toList();
        if (reads.isEmpty() || !bits.stream().skip(reads.size()).allMatch(Other.ZERO::equals)) {
            return Optional.empty();
        }
        int shift = reads.getFirst().index() % Byte.SIZE;
        List<Node> bytes = new ArrayList<>();
        for (int i = 0; i < reads.size(); i++) {
            Read read = reads.get(i);
            if (i == 0 || (shift + i) % Byte.SIZE == 0) {
                bytes.add(read.inByte());
            }
            if (read.index() % Byte.SIZE != (shift + i) % Byte.SIZE
                    || !read.inByte().equals(bytes.getLast())) {
                return Optional.empty();
            }
        }
        return shift == 0 && reads.size() % Byte.SIZE == 0
                ? Optional.empty()
                : Optional.of(new Field(bytes, shift, reads.size(), reads.getFirst()));
    }
}
