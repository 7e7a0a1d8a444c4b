package dev.weft.lowering.nest;

import dev.weft.lowering.Outcome;
import dev.weft.lowering.analysis.Place;
import dev.weft.lowering.ir.Graph;
import dev.weft.lowering.ir.InnerLoop;
import dev.weft.lowering.ir.Loop.Carried;
import dev.weft.lowering.ir.Loop.Guard;
import dev.weft.lowering.ir.Loop.Store;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Keeps an element that every round updates in a variable.
 *
 * <pre>
 * for (k...) c[j] += x;    =&gt;    sum = c[j];  for (k...) sum += x;  c[j] = sum;
 * </pre>
 */
final class StoredSums {
    static final String MOVING_STORE = "its inner loop stores to other elements in each round";

    private final Round round;
    private final int line;
    private final List<Carried> sums = new ArrayList<>();
    private final List<Place> places = new ArrayList<>();
    private final Set<Node> assumptions = new LinkedHashSet<>();

    private final UnaryOperator<Node> read = Nodes.rewriter(node -> isInLoop(node) ? read(node) : node);

    StoredSums(Round round, int line) {
        this.round = round;
        this.line = line;
    }

    /** A function that gives a node of the round its form after {@link #promote}. */
    UnaryOperator<Node> reader() {
        return read;
    }

    /** The round with one more variable for each store, and with no load that sees a store of the loop. */
    Outcome<Round> promote() {
        InnerLoop loop = round.loop();
        List<Store> stores = round.stores();
        for (Store store : stores) {
            if (loop.holds(store.position())
                    || loop.holds(store.memory())
                    || !store.mask().equals(round.mask())) {
                return Outcome.declined(store.line(), MOVING_STORE);
            }
            Place place = Place.of(store.map(Nodes.rewriter(node -> isInLoop(node) ? beforeLoop(node) : node)));
            places.forEach(earlier -> separate(earlier, place));
            places.add(place);
            Graph graph = store.value().graph();
            Type type = store.value().type();
            sums.add(new Carried(
                    loop.partial(graph, type, round.variables().size() + sums.size()),
                    graph.load(type, store.space(), store.memory(), store.position(), round.storesBefore()),
                    store.value()));
        }
        List<Carried> variables = Stream.concat(round.variables().stream(), sums.stream())
                .map(each -> new Carried(each.value(), read.apply(each.initial()), read.apply(each.next())))
                .toList();
        List<Guard> guards = new ArrayList<>();
        round.guards()
                .forEach(guard -> guards.add(new Guard(
                        guard.kind(), read.apply(guard.condition()), read.apply(guard.mask()), guard.line())));
        Node stays = read.apply(round.stays());
        boolean moves = stores.stream().anyMatch(store -> round.loop().holds(read.apply(store.position())));
        if (moves || assumptions.contains(stays.graph().bool(false))) {
            return Outcome.declined(line, "its inner loop may read the elements that it writes");
        }
        assumptions.forEach(condition -> guards.add(Guard.assumption(condition, line)));
        return Outcome.done(new Round(
                loop,
                variables,
                stays,
                round.mask(),
                guards,
                stores.stream().map(store -> store.map(read)).toList(),
                round.storesBefore(),
                round.firstStore()));
    }

    private Node read(Node load) {
        Place place = Place.of(load);
        Node value = beforeLoop(load);
        for (int i = 0; i < sums.size(); i++) {
            Place stored = places.get(i);
            boolean precedesStore = load.storesBefore() <= round.firstStore() + i;
            if (stored.equals(place) && sums.get(i).value().type() == load.type() && precedesStore) {
                value = sums.get(i).value();
            } else {
                separate(stored, place);
            }
        }
        return value;
    }

    private boolean isInLoop(Node node) {
        return node.is(Op.LOAD)
                && (node.storesBefore() == Round.marker(round.loop()) || node.storesBefore() > round.firstStore());
    }

    private Node beforeLoop(Node load) {
        return load.afterStores(round.storesBefore());
    }

    private void separate(Place stored, Place other) {
        if (stored.space().mayAlias(other.space()) && (!stored.isRelatedTo(other) || stored.overlaps(other))) {
            assumptions.add(stored.memory().apply(Op.EQ, other.memory()).apply(Op.NOT));
        }
    }
}
