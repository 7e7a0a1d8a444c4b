package dev.weft.lowering.nest;

import dev.weft.lowering.Outcome;
import dev.weft.lowering.analysis.Linear;
import dev.weft.lowering.ir.InnerLoop;
import dev.weft.lowering.ir.Loop.Carried;
import dev.weft.lowering.ir.Loop.Guard;
import dev.weft.lowering.ir.Loop.Store;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * One round of an inner loop, as a front end finds it by running the loop's body on PARTIAL nodes.
 *
 * @param stays the condition on which the round runs to its end
 * @param mask the condition on which the iteration enters the loop
 * @param storesBefore what a load just before the loop has for that. One in the loop has a {@link #marker} instead,
 *     until the round has stored.
 * @param firstStore the number of the first of {@code stores} in the iteration
 */
public record Round(
        InnerLoop loop,
        List<Carried> variables,
        Node stays,
        Node mask,
        List<Guard> guards,
        List<Store> stores,
        int storesBefore,
        int firstStore) {

    /**
     * All the rounds.
     *
     * @param finals the variables' values after them
     * @param rename gives a node of the round its form in the IR
     */
    public record Closed(List<Node> finals, List<Guard> guards, List<Store> stores, UnaryOperator<Node> rename) {}

    public Outcome<Closed> close(int likelyRounds, int line) {
        if (sweepsSameOutputs()) {
            return close(variables.size(), node -> node, likelyRounds, line);
        }
        StoredSums sums = new StoredSums(this, line);
        return sums.promote().then(promoted -> promoted.close(variables.size(), sums.reader(), likelyRounds, line));
    }

    /** Tells the loads of a loop from those before it. */
    public static int marker(InnerLoop loop) {
        return -loop.path();
    }

    /** Whether it stores to other elements in each round, but to the same in each iteration. That is for {@link Jam}. */
    private boolean sweepsSameOutputs() {
        Map<Node, RoundCount.Counter> counters = counters();
        Node anyRound = loop.round(stays.graph().int32(1), 1);
        UnaryOperator<Node> inAnyRound = RoundCount.inRound(anyRound, counters);
        return loop.enclosing() == 0
                && !stores.isEmpty()
                && counters.size() == variables.size()
                && stores.stream().allMatch(store -> {
                    Node position = inAnyRound.apply(store.position());
                    return store.memory().isInvariant()
                            && Linear.of(position)
                                    .keeping(term -> !term.isInvariant())
                                    .terms()
                                    .keySet()
                                    .equals(Set.of(anyRound));
                });
    }

    /** Any variables after the first {@code own} hold the values of the stores. */
    private Outcome<Closed> close(int own, UnaryOperator<Node> read, int likelyRounds, int line) {
        Map<Node, RoundCount.Counter> counters = counters();
        RoundCount rounds = RoundCount.of(loop, stays, counters).orElse(null);
        if (rounds == null) {
            return Outcome.declined(line, "it holds an inner loop whose count is not known when that starts");
        }
        Node round = loop.round(rounds.count(), likelyRounds);
        UnaryOperator<Node> rename = RoundCount.inRound(round, counters);
        List<Node> finals = new ArrayList<>();
        for (Carried variable : variables) {
            RoundCount.Counter counter = counters.get(variable.value());
            Node next = rename.apply(variable.next());
            if (counter != null) {
                finals.add(counter.after(rounds.count()));
            } else if (next.equals(variable.value())) {
                finals.add(variable.initial());
            } else if (Nodes.dependsOn(next, node -> isVariable(node) && !node.equals(variable.value()))) {
                return Outcome.declined(line, "the variables of its inner loop depend on each other");
            } else {
                List<Node> args = List.of(variable.initial(), next, round);
                finals.add(next.graph()
                        .make(Op.FINAL, next.type(), args, variable.value().immediate()));
            }
        }
        List<Guard> all = new ArrayList<>();
        rounds.conditions().forEach(condition -> all.add(Guard.check(condition, line)));
        // Each count keeps a guard of its own, even if nothing but the counters is used after the loop.
        all.add(Guard.check(Work.isModest(rounds.count()), line));
        guards.forEach(guard -> all.add(
                new Guard(guard.kind(), rename.apply(guard.condition()), rename.apply(guard.mask()), guard.line())));
        List<Store> last = IntStream.range(0, stores.size())
                .mapToObj(i -> own == finals.size()
                        ? stores.get(i).map(rename)
                        : withValue(stores.get(i), finals.get(own + i)))
                .toList();
        return Outcome.done(new Closed(finals.subList(0, own), all, last, node -> rename.apply(read.apply(node))));
    }

    private boolean isVariable(Node node) {
        return node.is(Op.PARTIAL) && InnerLoop.of(node).equals(loop);
    }

    private Map<Node, RoundCount.Counter> counters() {
        Map<Node, RoundCount.Counter> counters = new HashMap<>();
        for (Carried variable : variables) {
            if (variable.value().type() == Type.I32) {
                Node step = Linear.of(variable.next())
                        .minus(Linear.of(variable.value()))
                        .toNode();
                if (!loop.holds(step)) {
                    counters.put(variable.value(), new RoundCount.Counter(variable.initial(), step));
                }
            }
        }
        return counters;
    }

    private static Store withValue(Store store, Node value) {
        return new Store(store.space(), store.memory(), store.position(), value, store.mask(), store.line());
    }
}
