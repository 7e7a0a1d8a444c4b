package dev.weft.lowering.vector;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * Swaps the operands of a family's members where they commute, so that those in one position come from the same streams.
 *
 * <pre>
 * a[0] - b[1],  b[0] + a[1]    =>    (a[0], a[1])  and  (b[1], b[0])
 * </pre>
 */
final class OperandOrder {
    /** A bit for each stream that a node is computed from. */
    private final Map<Node, Long> streams = new HashMap<>();

    /** For each position, the members' operands. */
    List<List<Node>> operandsOf(List<Node> members) {
        Node model = members.stream()
                .filter(member -> !member.op().isCommutative())
                .findFirst()
                .orElse(members.getFirst());
        List<List<Node>> byMember =
                members.stream().map(member -> like(model, member)).toList();
        return IntStream.range(0, model.args().size())
                .mapToObj(i -> byMember.stream().map(args -> args.get(i)).toList())
                .toList();
    }

    private List<Node> like(Node model, Node member) {
        List<Node> args = member.args();
        return member.op().isCommutative() && likeness(model, args.reversed()) > likeness(model, args)
                ? args.reversed()
                : args;
    }

    private long likeness(Node model, List<Node> args) {
        return IntStream.range(0, args.size())
                .mapToLong(i -> model.arg(i).equals(args.get(i))
                        ? 2
                        : streamsOf(model.arg(i)) == streamsOf(args.get(i)) ? 1 : 0)
                .sum();
    }

    private long streamsOf(Node root) {
        for (Node node : Nodes.reachable(List.of(root), each -> !streams.containsKey(each))) {
            long below = node.args().stream().mapToLong(this::streamsOf).reduce(0, (a, b) -> a | b);
            streams.put(node, node.is(Op.MEMBER) ? 1L << node.stream() : below);
        }
        return Objects.requireNonNull(streams.get(root));
    }
}
