package dev.weft.lowering.nest;

import dev.weft.lowering.Outcome;
import dev.weft.lowering.analysis.Place;
import dev.weft.lowering.ir.Graph;
import dev.weft.lowering.ir.InnerLoop;
import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Loop.Guard;
import dev.weft.lowering.ir.Loop.Store;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Recounted;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * Unroll and jam. Where each iteration sweeps over the same outputs, several iterations become one sweep, which keeps an
 * output in a register through them all. Each output gets its updates in Java's order.
 *
 * <pre>
 * for (k...) for (j...) c[j] += a[k] * b[k][j];   =&gt;   for (j...) c[j] = c[j] + a[k] * b[k][j] + a[k+1] * b[k+1][j];
 * </pre>
 *
 * Half a sweep is no state of the original loops, so a kernel must do all of it or none.
 */
public final class Jam {
    public static final String NAME = "jam";

    /** Each stream of a sweep takes a general register. */
    private static final int MOST_STREAMS = 8;

    /**
     * Some iterations of a nest as a flat loop.
     *
     * @param count its iterations
     * @param after the nest's carried values once that has ended
     */
    public record Sweep(Loop loop, Node count, List<Node> after) {}

    private final Loop nest;
    private final Node round;
    private final Graph graph;
    private final Set<Guard> guards = new LinkedHashSet<>();
    private final Map<Node, Node> state = new HashMap<>();
    private final UnaryOperator<Node> onEntry = Nodes.rewriter(node -> node.afterStores(0));
    private List<Store> stores = List.of();

    private Jam(Loop nest, Node round) {
        this.nest = nest;
        this.round = round;
        this.graph = nest.graph();
        nest.carried().forEach(carried -> state.put(carried.value(), carried.initial()));
    }

    /** How many iterations are best done together. */
    public static int copiesFor(Loop nest) {
        long streams = Nodes.reachable(nest.roots()).stream()
                .filter(node -> node.is(Op.LOAD) && node.loops() != 0)
                .map(load -> Place.of(load).family())
                .distinct()
                .count();
        return (int) Math.min(nest.origin().likelyTrips() + 0.1, (double) MOST_STREAMS / Math.max(1, streams - 1));
    }

    public static Outcome<Sweep> of(Loop nest, int copies) {
        List<Node> ofLoops = Nodes.reachable(nest.roots()).stream()
                .filter(node -> node.is(Op.ROUND) || node.is(Op.FINAL))
                .toList();
        if (ofLoops.size() == 1
                && nest.stores().stream()
                        .allMatch(store ->
                                store.mask().isConstant(1) && store.position().loops() != 0)) {
            Jam jam = new Jam(nest, ofLoops.getFirst());
            for (int copy = 0; copy < copies; copy++) {
                jam.addIteration();
            }
            if (jam.isSound()) {
                return Outcome.done(jam.finish());
            }
        }
        return Outcome.declined(nest.stores().getFirst().line(), StoredSums.MOVING_STORE);
    }

    private void addIteration() {
        UnaryOperator<Node> inCopy =
                Nodes.rewriter(node -> node.is(Op.ROUND) ? graph.iteration() : state.getOrDefault(node, node));
        Loop copy = nest.map(inCopy);
        List<Place> written = copy.stores().stream()
                .map(store -> Place.of(store.map(onEntry)))
                .toList();
        Set<Node> apart = new LinkedHashSet<>();
        Loop forwarded = copy.map(Nodes.rewriter(node -> node.is(Op.LOAD) ? read(node, written, apart) : node));
        for (int i = 0; i < written.size(); i++) {
            for (Place earlier : written.subList(0, i)) {
                separate(earlier, written.get(i), apart);
            }
        }
        Node count = onEntry.apply(inCopy.apply(round.arg(0)));
        addGuards(forwarded.guards(), count);
        apart.forEach(condition ->
                guards.add(Guard.assumption(condition, nest.origin().line())));
        forwarded.carried().forEach(carried -> state.put(carried.value(), carried.next()));
        stores = forwarded.stores();
    }

    /** The sweep's exit comes after the checks that its count needs, and before those of a round. */
    private void addGuards(List<Guard> ofCopy, Node count) {
        int line = nest.origin().line();
        for (Guard guard : ofCopy) {
            if (exit().isEmpty() && !guard.holds().isInvariant()) {
                guards.add(new Guard(Guard.Kind.EXIT, graph.iteration().apply(Op.LT, count), graph.bool(true), line));
            }
            guards.add(new Guard(Guard.Kind.CHECK, guard.condition(), guard.mask(), guard.line()));
        }
        exit().ifPresent(exit ->
                guards.add(Guard.check(count.apply(Op.EQ, exit.condition().arg(1)), line)));
    }

    private Optional<Guard> exit() {
        return guards.stream().filter(guard -> guard.kind() == Guard.Kind.EXIT).findFirst();
    }

    /** An output's value so far, or else an element that the sweep does not write. */
    private Node read(Node load, List<Place> written, Set<Node> apart) {
        Place place = Place.of(load);
        Node value = load.afterStores(0);
        for (int i = 0; i < written.size(); i++) {
            boolean precedesStore = load.storesBefore() <= i;
            if (!written.get(i).equals(place) || nest.stores().get(i).value().type() != load.type() || !precedesStore) {
                separate(written.get(i), place, apart);
            } else if (!stores.isEmpty()) {
                value = stores.get(i).value();
            }
        }
        return value;
    }

    /** Two places are apart in all rounds if they are channels of one stream, or in two arrays. */
    private static void separate(Place stored, Place other, Set<Node> apart) {
        boolean isChannel = stored.isRelatedTo(other)
                && !stored.overlaps(other)
                && Math.abs(stored.distanceFrom(other)) + Math.max(stored.length(), other.length())
                        <= Math.abs(stored.position().slope());
        if (stored.space().mayAlias(other.space()) && !isChannel) {
            apart.add(stored.memory().apply(Op.EQ, other.memory()).apply(Op.NOT));
        }
    }

    private boolean isSound() {
        return exit().filter(exit -> exit.condition().arg(1).isInvariant()).isPresent()
                && state.values().stream().allMatch(Node::isInvariant)
                && guards.stream().noneMatch(guard -> guard.holds().isConstant(0))
                && stores.stream()
                        .map(Place::of)
                        .allMatch(place -> place.memory().isInvariant()
                                && place.position().isAffine()
                                && Math.abs(place.position().slope()) >= place.length());
    }

    private Sweep finish() {
        List<Guard> needed =
                guards.stream().filter(guard -> !guard.holds().isConstant(1)).toList();
        Recounted origin = new Recounted(nest.origin(), InnerLoop.likelyRounds(round), true);
        return new Sweep(
                new Loop(graph, origin, List.of(), needed, stores, List.of()),
                exit().orElseThrow().condition().arg(1),
                nest.carried().stream()
                        .map(carried -> state.getOrDefault(carried.value(), carried.initial()))
                        .toList());
    }
}
