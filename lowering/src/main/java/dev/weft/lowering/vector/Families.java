package dev.weft.lowering.vector;

import dev.weft.lowering.carried.Scans;
import dev.weft.lowering.ir.InnerLoop;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.target.Target;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Predicate;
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
    /** By the leader of each family that does not just take its members' arguments in their order. */
    private final Map<Node, List<List<Node>>> operands = new HashMap<>();

    private final Map<Node, Node> storedFrom = new HashMap<>();
    private final Map<Node, Integer> heights = new HashMap<>();
    private final OperandOrder operandOrder = new OperandOrder();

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

    /** The first member that is no hole. */
    static Node leader(List<Node> family) {
        int first = 0;
        while (family.get(first).is(Op.UNDEFINED)) {
            first++;
        }
        return family.get(first);
    }

    /** What each member takes at one position. */
    List<Node> operands(List<Node> family, int position) {
        List<List<Node>> chosen = operands.get(leader(family));
        return chosen != null
                ? chosen.get(position)
                : family.stream().map(member -> member.arg(position)).toList();
    }

    /** Adds a family, in which UNDEFINED is a hole, with nodes that equal its members' arguments. */
    void add(List<Node> family, List<List<Node>> itsOperands) {
        family.stream().filter(member -> !member.is(Op.UNDEFINED)).forEach(member -> familyOf.put(member, family));
        operands.put(leader(family), itsOperands);
    }

    /** Has some values stored from other nodes, which equal them. */
    void store(List<Node> values, List<Node> sources) {
        IntStream.range(0, values.size()).forEach(i -> storedFrom.put(values.get(i), sources.get(i)));
    }

    Node storedFrom(Node value) {
        return storedFrom.getOrDefault(value, value);
    }

    /** A test for all that is computed before some nodes are, given that each family is computed whole. */
    Predicate<Node> neededFor(Collection<Node> nodes) {
        BitSet needed = new BitSet();
        markNeeded(nodes, needed);
        return node -> needed.get(node.id());
    }

    /** A test for needing none of some nodes. It walks no part twice that has passed, and holds until a family is added. */
    Predicate<Node> independentOf(Collection<Node> others) {
        BitSet passed = new BitSet();
        return node -> {
            BitSet needed = (BitSet) passed.clone();
            markNeeded(List.of(node), needed);
            boolean isIndependent = others.stream().noneMatch(other -> needed.get(other.id()));
            if (isIndependent) {
                passed.or(needed);
            }
            return isIndependent;
        };
    }

    private void markNeeded(Collection<Node> nodes, BitSet needed) {
        Deque<Node> work = new ArrayDeque<>();
        Consumer<Node> need = node -> {
            if (!node.isInvariant() && !needed.get(node.id())) {
                work.push(node);
            }
        };
        nodes.forEach(node -> node.args().forEach(need));
        while (!work.isEmpty()) {
            Node node = work.pop();
            if (!needed.get(node.id())) {
                List<Node> family = of(node);
                family.forEach(member -> needed.set(member.id()));
                family.forEach(member -> member.args().forEach(need));
                operands.getOrDefault(leader(family), List.of()).forEach(each -> each.forEach(need));
            }
        }
    }

    /** Whether the same nodes share registers, so that one of the two need not be costed. */
    boolean isSameAs(Families other) {
        return familyOf.equals(other.familyOf);
    }

    boolean isEmpty() {
        return familyOf.isEmpty();
    }

    /** The lanes in which a node is computed. A condition has those of the comparison behind it. */
    static Type laneType(Node node) {
        if (node.type() != Type.BOOL) {
            return node.type();
        }
        for (Node arg : node.args()) {
            if (!arg.isInvariant()) {
                return laneType(arg);
            }
        }
        return Type.I8;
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
        List<List<Node>> aligned = operandOrder.operandsOf(members);
        add(members, aligned);
        aligned.subList(0, perLaneArguments(leader)).forEach(this::grow);
    }

    /** The computed nodes whose bytes a node is made of. */
    static List<Node> computed(Node node) {
        if (node.isInvariant() || node.is(Op.MEMBER)) {
            return List.of();
        }
        return node.op().movesBytes()
                ? node.args().stream().flatMap(arg -> computed(arg).stream()).toList()
                : List.of(node);
    }

    boolean isFree(Node node) {
        return !familyOf.containsKey(node) && !node.args().isEmpty();
    }

    /** Equal heights make sure that no member needs another. */
    private boolean alike(Node a, Node b) {
        return height(a) == height(b) && matches(a, b);
    }

    /** Whether one instruction can compute both. */
    boolean matches(Node a, Node b) {
        return (a.op() == b.op() || (SignedSums.isOne(a) && SignedSums.isOne(b)))
                && a.type() == b.type()
                && laneType(a) == laneType(b)
                && a.loops() == b.loops()
                && (a.is(Op.FINAL) ? InnerLoop.of(a).equals(InnerLoop.of(b)) : a.immediate() == b.immediate())
                && a.args().size() == b.args().size()
                && IntStream.range(0, a.args().size())
                        .allMatch(i -> i < perLaneArguments(a)
                                ? a.arg(i).type() == b.arg(i).type()
                                : a.arg(i).equals(b.arg(i)));
    }

    int perLaneArguments(Node node) {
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
