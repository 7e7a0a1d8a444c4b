package dev.weft.lowering.vector;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** What the computation of a node looks like, whichever elements and constants go into it. Moves do not count. */
final class Outlines {
    private record Outline(int height, int shape, Op op, int nesting) {}

    private final Map<Node, Outline> outlines = new HashMap<>();

    int height(Node node) {
        return of(node).height();
    }

    /** A hash of its operations and their types. */
    int shape(Node node) {
        return of(node).shape();
    }

    /** How many levels of its own operation it begins with. */
    int nesting(Node node) {
        return of(node).nesting();
    }

    private Outline of(Node root) {
        if (!outlines.containsKey(root)) {
            Nodes.reachable(List.of(root), node -> !outlines.containsKey(node))
                    .forEach(node -> outlines.put(node, outline(node)));
        }
        return Objects.requireNonNull(outlines.get(root));
    }

    private Outline outline(Node node) {
        if (node.isInvariant() || node.args().isEmpty()) {
            return new Outline(0, node.isInvariant() ? 0 : 1, Op.CONST, 0);
        }
        List<Outline> args = node.args().stream().map(this::of).toList();
        Outline tallest = Collections.max(args, Comparator.comparingInt(Outline::height));
        if (node.op().movesBytes()) {
            return tallest;
        }
        Op op = SignedSums.isOne(node) ? Op.ADD : node.op();
        Stream<Integer> shapes = args.stream().map(Outline::shape);
        List<Integer> below = (op.isCommutative() ? shapes.sorted() : shapes).toList();
        int nesting = args.stream()
                .filter(arg -> arg.op() == op)
                .mapToInt(Outline::nesting)
                .max()
                .orElse(0);
        int shape = Objects.hash(op.name(), node.type().name(), below);
        return new Outline(tallest.height() + 1, Integer.rotateLeft(shape, Byte.SIZE) * 31, op, nesting + 1);
    }
}
