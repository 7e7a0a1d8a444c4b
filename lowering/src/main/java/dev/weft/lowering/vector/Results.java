package dev.weft.lowering.vector;

import dev.weft.lowering.carried.Result;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.machine.Value;
import dev.weft.lowering.stream.Body;
import dev.weft.lowering.target.Source;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** The variables of a kernel: what its steps hand to each other, and in the end to the scalar code. */
final class Results implements Step.State {
    private final Context context;
    private final Body body;
    private final Recipe recipe;
    private final List<Carry> carries = new ArrayList<>();

    Results(Context context, Body body, Recipe recipe) {
        this.context = context;
        this.body = body;
        this.recipe = recipe;
    }

    void start(Strategies strategies, int unroll) {
        boolean alwaysSteps = body.laneGuards().isEmpty()
                && body.tableChecks().isEmpty()
                && body.nest().checks().isEmpty();
        Strategy.Start start = new Strategy.Start(context, outsideLoop(), recipe, unroll, alwaysSteps);
        strategies.all().forEach(strategy -> carries.add(strategy.start(start)));
    }

    /** See {@link Carry#step}. */
    Runnable step(Step step) {
        List<Runnable> assignments =
                carries.stream().map(carry -> carry.step(step)).toList();
        return () -> assignments.forEach(Runnable::run);
    }

    List<Value> finish() {
        Step step = outsideLoop();
        Map<Result, Value> values = new HashMap<>();
        carries.forEach(carry -> values.putAll(carry.finish(step)));
        return body.results().stream()
                .map(result -> Objects.requireNonNull(values.get(result)))
                .toList();
    }

    @Override
    public Source.Register carried(Node node) {
        return delay(node)
                .map(delay -> new Source.Register(delay.variable(), 0))
                .or(() ->
                        carry(PackedState.class).flatMap(state -> state.of(node).map(state::start)))
                .orElseGet(() -> carry(Chains.class).orElseThrow().start(node));
    }

    @Override
    public Node next(Node carried) {
        return delay(carried)
                .map(Delays.Delay::recurrence)
                .or(() -> carry(PackedState.class).flatMap(state -> state.of(carried)))
                .orElseThrow()
                .next();
    }

    @Override
    public Value iterationsDone() {
        return carry(Counter.class).orElseThrow().iterationsDone();
    }

    @Override
    public Value scanned(Step step, List<Node> family, int register) {
        return carry(Prefixes.class).orElseThrow().register(step, family, register);
    }

    private Optional<Delays.Delay> delay(Node carried) {
        return carry(Delays.class).flatMap(delays -> delays.of(carried));
    }

    private <T extends Carry> Optional<T> carry(Class<T> kind) {
        return carries.stream().filter(kind::isInstance).map(kind::cast).findFirst();
    }

    private Step outsideLoop() {
        return new Step(context, recipe.withIterations(1), this, 0, null);
    }
}
