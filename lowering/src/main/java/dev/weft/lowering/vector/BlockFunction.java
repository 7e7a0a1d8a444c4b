package dev.weft.lowering.vector;

import dev.weft.lowering.carried.Recurrences;
import dev.weft.lowering.carried.Result.Recurrence;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.stream.Body;
import dev.weft.lowering.target.Target;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A body that puts each of many independent blocks through the rounds of a cipher, whichever that is. A block has one
 * word of each register. Such a body is too large to try many recipes on, and needs only this one.
 */
public final class BlockFunction {
    private static final int FEWEST_NODES = 300;
    private static final int FEWEST_LAYERS = 10;

    /** More than any chain of nodes is long. */
    private static final int HEIGHT_OF_DELAYS = 1 << 20;

    private final Body body;
    private final List<Node> nodes;
    private final Families families;
    private final Map<Node, Integer> heights = new HashMap<>();

    private BlockFunction(Body body, Target target) {
        this.body = body;
        this.nodes = varying(body);
        this.families = new Families(target);
    }

    static boolean isIn(Body body) {
        return Recurrences.of(body.results()).chains().isEmpty() && hasRounds(body);
    }

    /** Whether some path through a large body goes from XORs to other arithmetic and back, again and again. */
    public static boolean hasRounds(Body body) {
        List<Node> nodes = body.runsOnce() ? List.of() : varying(body);
        if (nodes.size() < FEWEST_NODES) {
            return false;
        }
        // The count is odd after an XOR, and even after other arithmetic.
        Map<Node, Integer> turns = new HashMap<>();
        for (Node node : nodes) {
            int before = highest(node, turns);
            boolean mixes = node.is(Op.ADD) || node.is(Op.SUB) || node.is(Op.MUL) || substitutes(node);
            turns.put(node, before + ((before % 2 == 0 ? node.is(Op.XOR) : mixes) ? 1 : 0));
        }
        return Collections.max(turns.values()) >= 2 * FEWEST_LAYERS;
    }

    static Recipe recipe(Body body, Target target) {
        return new BlockFunction(body, target).recipe(target);
    }

    /** Those that need instructions, each after its operands. */
    static List<Node> computed(Body body) {
        return varying(body).stream().filter(BlockFunction::isComputed).toList();
    }

    private Recipe recipe(Target target) {
        findFamilies();
        List<Node> computed = computed(body);
        int widest = computed.stream()
                .filter(node -> node.is(Op.S_BOX))
                .mapToInt(node -> target.widestFor(node.op()))
                .reduce(Strategies.of(body).widestVector(target), Math::min);
        int size = target.vectorSizes().stream()
                .filter(each -> each <= widest)
                .findFirst()
                .orElse(Layout.BLOCK);
        // The lanes in which most of the work is done, where a family counts as one wider lane.
        int word = computed.stream()
                .map(node -> Families.laneType(node).bytes() * families.of(node).size())
                .collect(Collectors.groupingBy(bytes -> bytes, TreeMap::new, Collectors.counting()))
                .entrySet()
                .stream()
                .filter(share -> share.getValue() * 8 >= computed.size())
                .mapToInt(share -> Math.min(Long.BYTES, Integer.highestOneBit(share.getKey())))
                .findFirst()
                .orElse(Integer.BYTES);
        // A round with an S-box is one long chain, beside which a second runs for nothing.
        boolean waits = word > 1 && computed.stream().anyMatch(BlockFunction::substitutes);
        int iterations = Integer.highestOneBit(Math.min(body.maxStep(), size / word * (waits ? 2 : 1)));
        return new Recipe(size, iterations, Layout.NATURAL, families, null, false);
    }

    /** The bytes of a word stay in it while they are treated alike. What is stored last is computed as it lies in memory. */
    private void findFamilies() {
        List<Node> delayed = Recurrences.of(body.results()).delays().stream()
                .map(Recurrence::next)
                .toList();
        if (Nodes.reachable(delayed).stream().anyMatch(node -> node.is(Op.CARRIED))) {
            return;
        }
        Set<Node> used = new HashSet<>(delayed);
        for (Node node : nodes) {
            int below = highest(node, heights);
            heights.put(node, node.is(Op.CARRIED) ? HEIGHT_OF_DELAYS : below + (isComputed(node) ? 1 : 0));
            used.addAll(node.args());
        }
        for (StoreGroup group : StoreGroup.of(body)) {
            if (group.values().stream().noneMatch(used::contains)) {
                join(group.values());
            }
        }
        nodes.stream().filter(node -> node.is(Op.CONCAT)).forEach(word -> grow(word.args()));
    }

    /** Equal heights make sure that no member needs another. */
    private void grow(List<Node> members) {
        if (members.stream().map(heights::get).distinct().count() == 1) {
            join(members).forEach(this::grow);
        }
    }

    /** Makes a family if the nodes are alike, and gives its operands. */
    private List<List<Node>> join(List<Node> members) {
        Node leader = members.getFirst();
        if (members.size() < 2
                || Set.copyOf(members).size() < members.size()
                || !members.stream()
                        .allMatch(node -> !node.isInvariant()
                                && isComputed(node)
                                && families.isFree(node)
                                && families.matches(leader, node))) {
            return List.of();
        }
        List<List<Node>> operands = IntStream.range(0, leader.args().size())
                .mapToObj(
                        i -> members.stream().map(member -> operand(member, i)).toList())
                .toList();
        families.add(members, operands);
        return operands.subList(0, families.perLaneArguments(leader));
    }

    /** The lower of two that commute comes second, so that all members take their data from the same side. */
    private Node operand(Node member, int position) {
        boolean swaps = member.op().isCommutative()
                && heights.getOrDefault(member.arg(0), 0) < heights.getOrDefault(member.arg(1), 0);
        return member.arg(swaps ? 1 - position : position);
    }

    private static List<Node> varying(Body body) {
        return Nodes.reachable(body.withTableChecks(List.of()).roots(), node -> !node.isInvariant());
    }

    private static boolean isComputed(Node node) {
        return !node.op().movesBytes() && !node.args().isEmpty();
    }

    private static boolean substitutes(Node node) {
        return node.is(Op.LOOKUP) || node.is(Op.S_BOX) || node.is(Op.RECIPROCAL);
    }

    /** Among a node's arguments. */
    private static int highest(Node node, Map<Node, Integer> values) {
        int highest = 0;
        for (Node arg : node.args()) {
            highest = arg.isInvariant() ? highest : Math.max(highest, values.getOrDefault(arg, 0));
        }
        return highest;
    }
}
