package dev.weft.lowering.vector;

import dev.weft.lowering.carried.Recurrences;
import dev.weft.lowering.carried.Result.Last;
import dev.weft.lowering.carried.Result.Recurrence;
import dev.weft.lowering.cost.KernelCost;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.stream.Body;
import dev.weft.lowering.target.Target;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The few ways of vectorizing a body that are worth costing. */
final class Recipes {
    private static final int HALF_A_LINE = 32;

    private final Body body;
    private final Target target;
    private final KernelCost model;
    private final Strategies strategies;
    private final Recurrences recurrences;
    /** The nodes that need instructions of their own. */
    private final List<Node> computed;

    private Recipes(Body body, Target target, KernelCost model) {
        this.body = body;
        this.target = target;
        this.model = model;
        this.strategies = Strategies.of(body);
        this.recurrences = Recurrences.of(body.results());
        this.computed = Nodes.reachable(body.roots(), node -> !node.isInvariant()).stream()
                .filter(node -> !node.op().movesBytes() && !node.is(Op.MEMBER) && !node.is(Op.CARRIED))
                .toList();
    }

    static List<Recipe> of(Body body, Target target, KernelCost model) {
        return BlockFunction.isIn(body)
                ? List.of(BlockFunction.recipe(body, target))
                : new Recipes(body, target, model).all();
    }

    private List<Recipe> all() {
        List<Recipe> recipes = new ArrayList<>();
        for (Families families : families()) {
            for (int size : vectorSizes(families)) {
                for (int iterations : iterations(size, families)) {
                    for (Layout layout : layouts(size, iterations)) {
                        for (Type structure : structureLanes(layout)) {
                            recipes.add(new Recipe(size, iterations, layout, families, structure, false));
                            if (target.scatters() && !body.stores().isEmpty() && structure == null) {
                                recipes.add(new Recipe(size, iterations, layout, families, null, true));
                            }
                        }
                    }
                }
            }
        }
        return recipes;
    }

    /** Straight-line code has only its statements for lanes. A cipher's block fills a register as it is. */
    private List<Families> families() {
        if (!body.runsOnce() || computed.stream().anyMatch(node -> node.type() == Type.I128)) {
            return familiesOfIterations();
        }
        List<Node> results = body.results().stream()
                .flatMap(result -> result instanceof Last last ? Stream.of(last.term()) : Stream.empty())
                .toList();
        List<Families> all = new ArrayList<>();
        for (Packs.Style style : Packs.Style.values()) {
            Families families = Packs.of(body, strategies.alike(), results, target, style);
            if (all.stream().noneMatch(families::isSameAs)) {
                all.add(families);
            }
        }
        return all;
    }

    private List<Families> familiesOfIterations() {
        List<List<Node>> seeds = new ArrayList<>();
        if (recurrences.delays().stream()
                .anyMatch(delay -> !Families.computed(delay.next()).isEmpty())) {
            // Through the delay of a computed value, one member of a family could need another.
            return List.of(new Families(target));
        }
        // Chains must share a register, so they choose first.
        seeds.add(recurrences.chains().stream().map(Recurrence::next).toList());
        for (StoreGroup group : StoreGroup.of(body)) {
            seeds.add(group.values());
            seeds.add(group.masks());
        }
        seeds.addAll(strategies.alike());
        if (!body.laneGuards().isEmpty()) {
            // A decoder tests and looks up its characters as they lie in memory, and parts them only then.
            seeds.addAll(LaneGuards.alike(body));
            seeds.addAll(computed.stream()
                    .filter(node -> node.is(Op.LOOKUP))
                    .collect(Collectors.groupingBy(
                            node -> node.args().subList(1, node.args().size()),
                            LinkedHashMap::new,
                            Collectors.toList()))
                    .values());
        }
        Families together = new Families(target, seeds);
        return together.isEmpty() || !recurrences.chains().isEmpty()
                ? List.of(together)
                : List.of(together, new Families(target));
    }

    /** The widest that the operations allow; and for a loop of only a few steps, the narrower ones too. */
    private List<Integer> vectorSizes(Families families) {
        int widest = computed.stream()
                .filter(node -> node.is(Op.S_BOX) || (node.type() == Type.I128 && !node.is(Op.XOR)))
                .filter(node -> target.widestFor(node.op()) > 0)
                .mapToInt(node -> target.widestFor(node.op()))
                .reduce(Math.min(strategies.widestVector(target), widestStore()), Math::min);
        int stateBytes = recurrences.chains().stream()
                .mapToInt(recurrence -> recurrence.type().bytes())
                .sum();
        List<Integer> sizes = target.vectorSizes().stream()
                .filter(size -> size <= widest && (size >= stateBytes || PackedState.holdsChains(recurrences)))
                .toList();
        int filling = sizes.isEmpty() ? 0 : fillingIterations(sizes.getFirst(), families);
        boolean isLong = Vectorizer.trips(body) >= (body.hasScalarCode() ? 1.0 : 4.0) * filling && maxStep() >= filling;
        return isLong && !sizes.isEmpty() ? sizes.subList(0, 1) : sizes;
    }

    /** The caller of straight-line code soon reads what it stored, and a store that spans two lines is slow to forward. */
    private int widestStore() {
        return body.runsOnce() && !body.stores().isEmpty() ? HALF_A_LINE : Integer.MAX_VALUE;
    }

    /** The lengths of step to try. The model chooses among them. */
    private Set<Integer> iterations(int size, Families families) {
        int filling = fillingIterations(size, families);
        int widest = computed.stream()
                .mapToInt(node -> Families.laneType(node).bytes())
                .max()
                .orElse(1);
        Set<Integer> choices = new LinkedHashSet<>();
        choices.add(Math.min(filling, maxStep()));
        choices.add(Math.min(model.stepThatHidesStalls(filling), maxStep()));
        if (strategies.longStep(size) > filling) {
            choices.add(Math.min(strategies.longStep(size), maxStep()));
            if (body.hasScalarCode()) {
                choices.add(Math.min(strategies.longStep(size) / 2, maxStep()));
            }
        }
        // Part-filled narrow registers may be better than spilled wide ones.
        if (widest * filling > size && (target.vectorRegisters(size) <= 16 || widest * filling > 4 * size)) {
            choices.add(Math.min(Math.max(1, filling / 2), maxStep()));
        }
        if (target.scatters()) {
            IntStream.of(1, 2, 4).forEach(lane -> choices.add(Math.min(size / lane, maxStep())));
        }
        return choices;
    }

    /** The fewest iterations that fill every register and every vector of memory. */
    private int fillingIterations(int size, Families families) {
        IntStream bytesPerIteration = IntStream.concat(
                body.streams().stream().mapToInt(stream -> Math.abs(stream.stride())),
                computed.stream()
                        .mapToInt(node -> Families.laneType(node).bytes()
                                * families.of(node).size()));
        int filling = size / Integer.lowestOneBit(bytesPerIteration.reduce(size, (a, b) -> a | b));
        boolean structured = structureLanes(Layout.NATURAL).size() > 1 && families.isEmpty();
        return structured ? Math.max(filling, size / narrowestMember()) : filling;
    }

    private int maxStep() {
        int limit = recurrences.chains().isEmpty() ? body.maxStep() : 1;
        Node trips = body.entry().trips();
        if (trips.isConstant() && trips.immediate() > 0) {
            limit = (int) Math.min(limit, trips.immediate());
        }
        return Integer.highestOneBit(Math.max(1, limit));
    }

    private Set<Layout> layouts(int size, int iterations) {
        boolean reversed =
                body.streams().stream().mapToInt(stream -> stream.stride()).sum() < 0;
        Set<Layout> layouts = new LinkedHashSet<>(List.of(new Layout(Layout.Order.NATURAL, 0, reversed)));
        // An inner loop loads and widens in order. What comes after it counts for too little to sketch more long steps.
        if (computed.isEmpty() || strategies.needOrder() || !body.nest().loops().isEmpty()) {
            return layouts;
        }
        if (computed.stream().anyMatch(node -> Families.laneType(node).bytes() * iterations > size)) {
            layouts.add(new Layout(Layout.Order.DEALT, 0, reversed));
        }
        int blocks = size / Layout.BLOCK;
        if (blocks == 1 || iterations < blocks) {
            return layouts;
        }
        // Blocks that follow a stream's own let it be read or written without crossing one.
        List<Integer> chunks = body.streams().stream()
                .map(stream -> Math.abs(stream.stride()))
                .filter(stride -> stride > 0 && Layout.BLOCK % stride == 0)
                .map(stride -> Math.min(Layout.BLOCK / stride, iterations / blocks))
                .sorted()
                .collect(Collectors.toCollection(ArrayList::new));
        if (target.shuffleSpan() < size) {
            chunks.add(iterations / blocks);
        } else if (body.stores().size() <= 2) {
            // One permute interleaves two members whatever the layout.
            chunks.clear();
        }
        chunks.forEach(chunk -> layouts.add(new Layout(Layout.Order.BLOCKS, chunk, reversed)));
        return layouts;
    }

    /** Null, for none, and each lane size in the body for which some stream has a structured access. */
    private List<@Nullable Type> structureLanes(Layout layout) {
        Set<Integer> sizes = new TreeSet<>(List.of(narrowestMember()));
        computed.forEach(node -> sizes.add(Families.laneType(node).bytes()));
        List<@Nullable Type> lanes = new ArrayList<>();
        lanes.add(null);
        for (int size : sizes) {
            Type lane = Type.integer(size);
            if (!layout.reversed()
                    && !body.hasScalarCode()
                    && body.streams().stream()
                            .anyMatch(s -> s.stride() % size == 0
                                    && s.stride() > size
                                    && target.hasStructuredAccess(lane, s.stride() / size))) {
                lanes.add(lane);
            }
        }
        return lanes;
    }

    private int narrowestMember() {
        return IntStream.concat(
                        Nodes.reachable(body.roots()).stream()
                                .filter(node -> node.is(Op.MEMBER)
                                        && body.streams().get(node.stream()).stride() != 0)
                                .mapToInt(node -> node.type().bytes()),
                        body.stores().stream()
                                .mapToInt(store -> store.value().type().bytes()))
                .min()
                .orElse(1);
    }
}
