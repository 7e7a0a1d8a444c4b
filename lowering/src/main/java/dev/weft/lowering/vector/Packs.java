package dev.weft.lowering.vector;

import dev.weft.lowering.analysis.Ranges;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.straight.Positions;
import dev.weft.lowering.straight.Trees;
import dev.weft.lowering.stream.Body;
import dev.weft.lowering.target.Target;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Grows families among statements that are only roughly alike, as those of unrolled code are. Starting from the stores,
 * it makes a family of the tallest nodes that are wanted side by side. Any other lane passes through that family by an
 * operation that changes nothing, or else is a hole in it.
 *
 * <pre>
 * x &amp; 7,  x >>> 3 &amp; 7,  x >>> 29      =>    (x, x, x) >>> (0, 3, 29) &amp; (7, 7, -1)
 * a + b,  a - b,  c + d,  c - d       =>    (a, _, c, _) + (b, _, d, _)  and  (_, a, _, c) - (_, b, _, d)
 * </pre>
 */
final class Packs {
    enum Style {
        IN_PLACE,
        /** Both operands of a level of a tree are one family, so that it grows wider towards its leaves. */
        WIDENING_TREES,
        /** Unlike lanes wait, and form families with the same lanes of other rows. That transposes a block. */
        ACROSS_ROWS
    }

    /** A family with more holes than this for each member is closed up. */
    private static final int MOST_HOLES = 3;

    /** A node that has no family yet, and the lane in which it was wanted. */
    private record Waiting(Node node, int lane) {}

    private final Style style;
    private final Families families;
    private final Outlines outlines = new Outlines();
    private final Positions positions = new Positions();
    private final Set<Waiting> waiting = new LinkedHashSet<>();
    private final int vectorSize;
    private final Node hole;
    private int standIns;

    private Packs(Body body, Target target, Style style) {
        this.style = style;
        this.families = new Families(target);
        this.vectorSize = target.vectorSizes().getFirst();
        this.hole = body.graph().leaf(Op.UNDEFINED, Type.I8, 0);
    }

    /**
     * @param totals the groups of terms that are accumulated
     * @param results the other values that the body hands back
     */
    static Families of(Body body, List<List<Node>> totals, List<Node> results, Target target, Style style) {
        Packs packs = new Packs(body, target, style);
        for (StoreGroup group : StoreGroup.of(body)) {
            packs.families.store(group.values(), packs.pack(group.values(), 1));
            packs.packAsTheyAre(group.masks());
        }
        totals.forEach(packs::packAsTheyAre);
        results.stream()
                .sorted(packs.positions)
                .collect(Collectors.groupingBy(packs.outlines::shape, LinkedHashMap::new, Collectors.toList()))
                .values()
                .forEach(packs::packAsTheyAre);
        body.laneGuards().forEach(guard -> packs.packAsTheyAre(List.of(guard)));
        while (packs.packWaiting()) {
            // Each round takes at least one node out, and puts only lower ones in.
        }
        return packs.families;
    }

    private void packAsTheyAre(List<Node> lanes) {
        List<Node> unused = pack(lanes, 1);
    }

    /**
     * Gives some lanes their families, and gives the nodes from which to take them.
     *
     * @param run how many neighbouring lanes are parts of one tree
     */
    private List<Node> pack(List<Node> lanes, int run) {
        List<Node> varying = lanes.stream().filter(lane -> !lane.isInvariant()).toList();
        if (!varying.isEmpty() && varying.stream().allMatch(lane -> isSameMove(lane, varying.getFirst()))) {
            List<Node> sources = pack(map(lanes, lane -> lane.isInvariant() ? hole : lane.arg(0)), run);
            return IntStream.range(0, lanes.size())
                    .mapToObj(i -> lanes.get(i).isInvariant()
                            ? lanes.get(i)
                            : lanes.get(i).withArgs(List.of(sources.get(i))))
                    .toList();
        }
        List<Node> free = varying.stream().filter(this::isFree).distinct().toList();
        if (style == Style.ACROSS_ROWS
                && free.stream().map(outlines::shape).distinct().count() > 1) {
            postpone(lanes);
            return lanes;
        }
        List<Node> packed = free.isEmpty() ? lanes : packTallest(lanes, free, run);
        List<Node> moved = varying.stream()
                .filter(lane -> lane.op().movesBytes())
                .flatMap(lane -> Families.computed(lane).stream())
                .filter(this::isFree)
                .distinct()
                .toList();
        if (!moved.isEmpty()) {
            packAsTheyAre(moved);
        }
        return packed;
    }

    private List<Node> packTallest(List<Node> lanes, List<Node> free, int run) {
        Node tallest = Collections.max(free, Comparator.comparingInt(outlines::height));
        List<Node> alike =
                free.stream().filter(node -> families.matches(tallest, node)).toList();
        int nesting = alike.stream().mapToInt(outlines::nesting).max().orElseThrow();
        Set<Node> members = new LinkedHashSet<>(alike);
        // In a tree or a running sum, the nodes that have fewer levels below them belong to a lower level.
        members.removeIf(node -> takesInvariant(tallest) ? !takesInvariant(node) : outlines.nesting(node) < nesting);
        members.removeIf(families.neededFor(members));
        Node leader = members.iterator().next();
        boolean widens = style == Style.WIDENING_TREES && Trees.isAssociative(leader) && (run > 1 || nesting > 1);
        if (members.size() == 1
                && !widens
                && lanes.stream().filter(lane -> !lane.isInvariant()).distinct().count() < 2) {
            leader.args().forEach(arg -> postpone(List.of(arg)));
            return lanes;
        }

        List<Node> padded = pad(lanes, members);
        List<Node> family = new ArrayList<>();
        padded.forEach(lane -> family.add(members.contains(lane) && !family.contains(lane) ? lane : hole));
        long wanted = padded.stream().filter(members::contains).count();
        if (wanted > members.size() || (run == 1 && members.size() * (1 + MOST_HOLES) < lanes.size())) {
            family.removeIf(hole::equals);
        }
        List<List<Node>> operands = operands(family, leader, widens ? positions : ownFirst(family, padded));
        families.add(family, operands);

        List<Node> rest = pack(map(padded, lane -> members.contains(lane) ? hole : lane), run);
        families.add(family, widens ? packTogether(operands, run) : map(operands, each -> pack(each, 1)));
        return IntStream.range(0, lanes.size())
                .mapToObj(i -> members.contains(padded.get(i)) ? padded.get(i) : rest.get(i))
                .toList();
    }

    /** Lets lower lanes pass through the registers that hold members, and adds what stands in for them to the members. */
    private List<Node> pad(List<Node> lanes, Set<Node> members) {
        Node leader = members.iterator().next();
        OptionalLong identity = identity(leader);
        if (identity.isEmpty() || families.perLaneArguments(leader) < 2) {
            return lanes;
        }
        boolean byInvariants = members.stream().allMatch(member -> member.arg(1).isInvariant());
        int perRegister = vectorSize / leader.type().bytes();
        Set<Node> real = Set.copyOf(members);
        Predicate<Node> isIndependent = families.independentOf(real);
        List<Node> padded = new ArrayList<>(lanes);
        for (int i = 0; i < lanes.size(); i++) {
            Node lane = lanes.get(i);
            int first = i - i % perRegister;
            Node standIn = lane.isInvariant() || lane.type() != leader.type() || real.contains(lane)
                    ? null
                    : lane.graph().unsimplified(leader.op(), lane, lane.constant(identity.getAsLong()), standIns++);
            if (standIn != null
                    && (byInvariants || outlines.height(lane) < outlines.height(leader))
                    && lanes.subList(first, Math.min(lanes.size(), first + perRegister)).stream()
                            .anyMatch(real::contains)
                    && isIndependent.test(standIn)) {
                padded.set(i, standIn);
                members.add(standIn);
            }
        }
        return padded;
    }

    private static OptionalLong identity(Node node) {
        if (!Ranges.isTracked(node.type())) {
            return OptionalLong.empty();
        }
        return switch (node.op()) {
            case ADD, SUB, OR, XOR, SHL, SHR, USHR -> OptionalLong.of(0);
            case AND -> OptionalLong.of(-1);
            case MUL -> OptionalLong.of(1);
            default -> OptionalLong.empty();
        };
    }

    /** Of two operands that commute, a lane's own comes before one that it shares. */
    private Comparator<Node> ownFirst(List<Node> family, List<Node> lanes) {
        Map<Node, Integer> users = new HashMap<>();
        lanes.forEach(lane -> (family.contains(lane) ? lane.args() : List.of(lane))
                .forEach(node -> users.merge(node, 1, Integer::sum)));
        return Comparator.comparing(Node::isInvariant)
                .thenComparing(node -> users.getOrDefault(node, 0))
                .thenComparing(node -> -outlines.height(node))
                .thenComparing(outlines::shape)
                .thenComparing(positions);
    }

    /** For each position, the members' operands. */
    private List<List<Node>> operands(List<Node> family, Node leader, Comparator<Node> order) {
        List<List<Node>> byMember = map(
                family,
                member -> member.op().isCommutative()
                        ? likeItsDifference(member, family)
                                .orElseGet(() ->
                                        member.args().stream().sorted(order).toList())
                        : member.args());
        List<List<Node>> operands = new ArrayList<>();
        for (int i = 0; i < leader.args().size(); i++) {
            int position = i;
            List<Node> each = map(byMember, args -> args.isEmpty() ? hole : args.get(position));
            List<Node> distinct =
                    each.stream().filter(node -> !node.equals(hole)).distinct().toList();
            // Without holes, a constant is seen to be the same in every lane.
            operands.add(
                    distinct.size() == 1 && distinct.getFirst().isInvariant()
                            ? Collections.nCopies(each.size(), distinct.getFirst())
                            : each);
        }
        return operands;
    }

    /** The two halves of a butterfly take their operands in one order. */
    private static Optional<List<Node>> likeItsDifference(Node sum, List<Node> family) {
        return family.stream()
                .filter(member -> member.is(Op.SUB)
                        && member.args().containsAll(sum.args())
                        && sum.args().containsAll(member.args()))
                .map(Node::args)
                .findFirst();
    }

    /** Packs a run of first operands, then its second operands, and so on. That puts a tree's leaves in their order. */
    private List<List<Node>> packTogether(List<List<Node>> operands, int run) {
        List<Node> all = new ArrayList<>();
        int size = operands.getFirst().size();
        for (int from = 0; from < size; from += run) {
            for (List<Node> each : operands) {
                each.subList(from, Math.min(size, from + run))
                        .forEach(node -> all.add(node.isInvariant() || all.contains(node) ? hole : node));
            }
        }
        // A lopsided tree would double its holes at every level.
        boolean isSparse = Collections.frequency(all, hole) * (1 + MOST_HOLES) > MOST_HOLES * all.size();
        if (isSparse) {
            all.removeIf(hole::equals);
        }
        List<Node> packed = pack(all, isSparse ? 2 : 2 * run);
        return map(operands, each -> map(each, node -> node.isInvariant() ? node : packed.get(all.indexOf(node))));
    }

    private void postpone(List<Node> lanes) {
        for (int i = 0; i < lanes.size(); i++) {
            for (Node node : Families.computed(lanes.get(i))) {
                waiting.add(new Waiting(node, i));
            }
        }
    }

    /** Packs the tallest of the waiting nodes with those of its shape: the ones from the same lane, if there are any. */
    private boolean packWaiting() {
        waiting.removeIf(each -> !isFree(each.node()));
        if (waiting.isEmpty()) {
            return false;
        }
        Waiting tallest = Collections.max(waiting, Comparator.comparingInt(each -> outlines.height(each.node())));
        List<Waiting> alike = waiting.stream()
                .filter(each -> outlines.shape(each.node()) == outlines.shape(tallest.node()))
                .toList();
        List<Waiting> column =
                alike.stream().filter(each -> each.lane() == tallest.lane()).toList();
        List<Waiting> chosen = column.size() > 1 ? column : alike;
        chosen.forEach(waiting::remove);
        packAsTheyAre(chosen.stream().map(Waiting::node).distinct().toList());
        return true;
    }

    private static boolean takesInvariant(Node node) {
        return node.args().stream().anyMatch(Node::isInvariant);
    }

    private boolean isFree(Node node) {
        return !node.isInvariant() && !node.op().movesBytes() && families.isFree(node);
    }

    private static boolean isSameMove(Node a, Node b) {
        return a.op().movesBytes() && a.args().size() == 1 && a.op() == b.op() && a.immediate() == b.immediate();
    }

    private static <A, B> List<B> map(List<A> list, Function<A, B> f) {
        return list.stream().map(f).toList();
    }
}
