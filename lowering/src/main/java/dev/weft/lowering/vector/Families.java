package dev.weft.lowering.vector;

import dev.weft.lowering.carried.Scans;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.target.Target;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * Nodes that do the same thing to neighbouring elements, and so can share registers without being taken apart first.
 *
 * <pre>
 * a[2*i] += 1; a[2*i+1] += 2     apart:     two shuffles, two adds, two shuffles
 *                                a family:  two adds of (1, 2, 1, 2, ...)
 * </pre>
 */
final class Families {
    private final Target target;
    private final Map<Node, List<Node>> familyOf = new HashMap<>();
    private final Map<Node, Integer> heights = new HashMap<>();

    /** Every node on its own. */
    Families(Target target) {
        this.target = target;
    }

    /** Families grown from the operands of some lists of nodes that are wanted side by side. */
    Families(Target target, List<List<Node>> seeds) {
        this(target);
        for (Node node : Nodes.reachable(seeds.stream().flatMap(List::stream).toList())) {
            int below = node.args().stream().mapToInt(this::height).max().orElse(0);
            heights.put(node, node.isInvariant() ? 0 : node.op().movesBytes() ? below : below + 1);
        }
        seeds.forEach(this::grow);
    }

    List<Node> of(Node node) {
        List<Node> family = familyOf.get(node);
        return family == null ? List.of(node) : family;
    }

    boolean isEmpty() {
        return familyOf.isEmpty();
    }

    /** The lanes in which a node is computed. A condition has those of the comparison behind it. */
    static Type laneType(Node node) {
        if (node.type() != Type.BOOL) {
            return node.type();
        }
        return node.args().stream()
                .filter(arg -> !arg.isInvariant())
                .findFirst()
                .map(Families::laneType)
                .orElse(Type.I8);
    }

    private void grow(List<Node> nodes) {
        List<Node> members = nodes.stream()
                .flatMap(node -> computed(node).stream())
                .distinct()
                .toList();
        if (members.size() < 2 || !members.stream().allMatch(node -> isFree(node) && alike(members.getFirst(), node))) {
            return;
        }
        Node leader = members.getFirst();
        if (leader.is(Op.SCAN) && members.size() * leader.lag() * leader.type().bytes() > Scans.MOST_STATE_BYTES) {
            return;
        }
        members.forEach(member -> familyOf.put(member, members));
        for (int i = 0; i < perLaneArguments(members.getFirst()); i++) {
            int position = i;
            grow(members.stream().map(member -> member.arg(position)).toList());
        }
    }

    /** The computed nodes whose bytes a node is made of. */
    private static List<Node> computed(Node node) {
        if (node.isInvariant() || node.is(Op.MEMBER)) {
            return List.of();
        }
        return node.op().movesBytes()
                ? node.args().stream().flatMap(arg -> computed(arg).stream()).toList()
                : List.of(node);
    }

    private boolean isFree(Node node) {
        return !familyOf.containsKey(node) && !node.args().isEmpty();
    }

    /** Equal heights make sure that no member needs another. */
    private boolean alike(Node a, Node b) {
        return a.op() == b.op()
                && a.type() == b.type()
                && laneType(a) == laneType(b)
                && a.immediate() == b.immediate()
                && height(a) == height(b)
                && a.args().size() == b.args().size()
                && IntStream.range(0, a.args().size())
                        .allMatch(i -> i < perLaneArguments(a)
                                ? a.arg(i).type() == b.arg(i).type()
                                : a.arg(i).equals(b.arg(i)));
    }

    private int perLaneArguments(Node node) {
        return switch (node.op()) {
            case LOOKUP, AFFINE -> 1;
            case SHL, SHR, USHR -> target.shiftsByLane(node.type()) ? 2 : 1;
            default -> node.args().size();
        };
    }

    private int height(Node node) {
        return Objects.requireNonNull(heights.get(node));
    }
}
