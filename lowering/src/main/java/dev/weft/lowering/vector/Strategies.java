package dev.weft.lowering.vector;

import dev.weft.lowering.carried.Recurrences;
import dev.weft.lowering.carried.Result;
import dev.weft.lowering.carried.Result.Fold;
import dev.weft.lowering.carried.Result.Last;
import dev.weft.lowering.carried.Result.Leader;
import dev.weft.lowering.carried.Result.Polynomial;
import dev.weft.lowering.carried.Result.Position;
import dev.weft.lowering.carried.Result.Recurrence;
import dev.weft.lowering.carried.Result.Reduction;
import dev.weft.lowering.carried.Result.SumOfSums;
import dev.weft.lowering.carried.Result.Total;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.stream.Body;
import dev.weft.lowering.target.Target;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The strategies for a body's carried values, in the order in which a step assigns their variables. */
record Strategies(List<Strategy> all) {

    static Strategies of(Body body) {
        List<Node> nodes = Nodes.reachable(body.roots(), node -> !node.isInvariant());
        Prefixes.Of prefixes = Prefixes.Of.in(body, nodes);
        List<Strategy> all = new ArrayList<>();
        PackedState.Of packed = PackedState.Of.in(body);
        Set<Result> apart = new LinkedHashSet<>(body.results());
        packed.results().forEach(apart::remove);
        for (Result result : apart) {
            switch (result) {
                case Reduction reduction
                when !prefixes.reductions().containsKey(reduction) -> all.add(new Accumulator.Of(reduction));
                case Total total -> all.add(new Accumulator.Of(total));
                case Last last -> all.add(new LastValue(last));
                case Polynomial sum when !isSummed(sum, body) -> all.add(new Horner(sum));
                case SumOfSums sums -> all.add(new SecondSum(sums));
                case Fold fold -> all.add(FoldedMessage.of(fold, body));
                case Position position -> all.add(new Contest.Of(position));
                // These are kept along with others.
                case Reduction _, Polynomial _, Leader _, Result.UpperHalf _, Recurrence _ -> {}
            }
        }
        if (!prefixes.scans().isEmpty()) {
            all.add(prefixes);
        }
        if (body.hasScalarCode()) {
            all.add(Rounds.Of.in(body));
        }
        // These come last, since any other may be handed one of their variables.
        Recurrences recurrences = Recurrences.of(body.results());
        List<Recurrence> delays =
                recurrences.delays().stream().filter(apart::contains).toList();
        if (!delays.isEmpty()) {
            all.add(new Delays.Of(delays));
        }
        if (recurrences.chains().stream().anyMatch(apart::contains)) {
            all.add(new Chains.Of(recurrences.chains()));
        }
        if (!packed.results().isEmpty()) {
            all.add(packed);
        }
        if (nodes.stream().anyMatch(node -> node.is(Op.ITERATION))) {
            all.add(new Counter.Of());
        }
        return new Strategies(List.copyOf(all));
    }

    private static boolean isSummed(Polynomial sum, Body body) {
        return body.results().stream()
                .anyMatch(
                        result -> result instanceof SumOfSums sums && sums.sum().equals(sum));
    }

    List<Strategy.Need> needs() {
        return all.stream().flatMap(strategy -> strategy.needs().stream()).toList();
    }

    List<List<Node>> alike() {
        return all.stream().flatMap(strategy -> strategy.alike().stream()).toList();
    }

    double latency(Recipe recipe) {
        return all.stream()
                .mapToDouble(strategy -> strategy.latency(recipe))
                .max()
                .orElse(0);
    }

    int longStep(int vectorSize) {
        return Integer.highestOneBit(
                all.stream().mapToInt(strategy -> strategy.longStep(vectorSize)).reduce(1, Math::max));
    }

    int widestVector(Target target) {
        return all.stream().mapToInt(strategy -> strategy.widestVector(target)).reduce(Integer.MAX_VALUE, Math::min);
    }

    Strategy.Ends ends() {
        return all.stream().map(Strategy::ends).reduce(Strategy.Ends.PLAIN, Strategy.Ends::and);
    }

    boolean needOrder() {
        return all.stream().anyMatch(Strategy::needsOrder);
    }

    boolean takePartialSteps() {
        return all.stream().allMatch(Strategy::takesPartialSteps);
    }
}
