package dev.weft.intrinsics.ghash;

import dev.weft.lowering.ir.Graph;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Numbers the bits that a proof takes as given: those of the message, which includes the state, and of the key. */
final class Inputs {
    /** Bit number {@code index} of a node. */
    record Input(Node node, int index) {}

    private final List<Input> message = new ArrayList<>();
    private final List<Input> key = new ArrayList<>();
    private final Map<Input, Bit> bits = new HashMap<>();

    /** A node as an input, whatever computes it. An invariant is a part of the key. */
    Word word(Node node) {
        return Word.of(Word.widthOf(node.type()), index -> bit(node, index));
    }

    Bit bit(Node node, int index) {
        return bits.computeIfAbsent(new Input(node, index), input -> {
            (node.isInvariant() ? key : message).add(input);
            return node.isInvariant() ? Bit.ofKey(key.size()) : Bit.ofMessage(message.size());
        });
    }

    Input ofMessage(int number) {
        return message.get(number - 1);
    }

    /** Scalar code for an I64 whose bits are sums of the key's: a shift and a mask for each way that bits move. */
    Node spell(Word word, Graph graph) {
        record Move(Node from, int distance) {}
        Map<Move, Long> masks = new LinkedHashMap<>();
        for (int to = 0; to < word.width(); to++) {
            Bit sum = word.bit(to);
            for (int term = 0; term < sum.size(); term++) {
                Input from = key.get(sum.key(term) - 1);
                masks.merge(new Move(from.node(), to - from.index()), 1L << to, (a, b) -> a | b);
            }
        }
        Node total = graph.constant(Type.I64, 0);
        for (Map.Entry<Move, Long> masked : masks.entrySet()) {
            int distance = masked.getKey().distance();
            Node moved = masked.getKey()
                    .from()
                    .to(Op.ZEXT, Type.I64)
                    .apply(distance > 0 ? Op.SHL : Op.USHR, Math.abs(distance));
            total = total.apply(Op.XOR, moved.apply(Op.AND, masked.getValue()));
        }
        return total;
    }
}
