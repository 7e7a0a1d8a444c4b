package dev.weft.intrinsics.affine;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Origin;
import dev.weft.lowering.ir.Stream;
import dev.weft.lowering.stream.Body;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** What a body's tables hold at the moment. Code that counts on it needs a check. */
final class TableContents {
    private final Body body;
    private final Map<Node, Optional<Origin.Table>> contents = new HashMap<>();
    private final UnaryOperator<Node> filledIn = Nodes.rewriter(this::valueNow);

    TableContents(Body body) {
        this.body = body;
    }

    /** The values of a look-up's entries, if all are known. */
    Optional<List<Long>> of(List<Node> entries) {
        List<Node> now = entries.stream().map(filledIn).toList();
        return now.stream().allMatch(Node::isConstant)
                ? Optional.of(now.stream().map(Node::immediate).toList())
                : Optional.empty();
    }

    private Node valueNow(Node node) {
        if (!node.is(Op.MEMBER)) {
            return node;
        }
        Stream stream = body.streams().get(node.stream());
        if (!stream.start().isConstant() || stream.space().element() != node.type()) {
            return node;
        }
        long index = stream.start().immediate() + node.offset() / node.type().bytes();
        return contents.computeIfAbsent(stream.memory(), body.origin()::table)
                .map(Origin.Table::elements)
                .filter(elements -> index >= 0 && index < elements.size())
                .map(elements -> node.constant(elements.get((int) index)))
                .orElse(node);
    }
}
