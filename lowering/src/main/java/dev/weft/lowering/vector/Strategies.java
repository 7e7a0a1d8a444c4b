package dev.weft.lowering.vector;

import dev.weft.lowering.carried.Recurrences;
import dev.weft.lowering.carried.Result;
import dev.weft.lowering.carried.Result.Last;
import dev.weft.lowering.carried.Result.Recurrence;
import dev.weft.lowering.carried.Result.Reduction;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.stream.Body;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;

/** The strategies for a body's carried values, in the order in which a step assigns their variables. */
record Strategies(List<Strategy> all) {

    static Strategies of(Body body) {
        List<Strategy> all = new ArrayList<>();
        for (Result result : new LinkedHashSet<>(body.results())) {
            switch (result) {
                case Reduction reduction -> all.add(new Accumulator.Of(reduction));
                case Last last -> all.add(new LastValue(last));
                case Recurrence _ -> {}
            }
        }
        // These come last, since any other may be handed one of their variables.
        Recurrences recurrences = Recurrences.of(body.results());
        if (!recurrences.delays().isEmpty()) {
            all.add(new Delays.Of(recurrences.delays()));
        }
        if (!recurrences.chains().isEmpty()) {
            all.add(new Chains.Of(recurrences.chains()));
        }
        if (Nodes.reachable(body.roots()).stream().anyMatch(node -> node.is(Op.ITERATION))) {
            all.add(new Counter.Of());
        }
        return new Strategies(List.copyOf(all));
    }

    List<Strategy.Need> needs() {
        return all.stream().flatMap(strategy -> strategy.needs().stream()).toList();
    }

    List<List<Node>> alike() {
        return all.stream().flatMap(strategy -> strategy.alike().stream()).toList();
    }

    double latency() {
        return all.stream().mapToDouble(Strategy::latency).max().orElse(0);
    }

    boolean takePartialSteps() {
        return all.stream().allMatch(Strategy::takesPartialSteps);
    }
}
