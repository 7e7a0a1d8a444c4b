package dev.weft.lowering.vector;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Value;
import dev.weft.lowering.stream.Body;
import dev.weft.lowering.stream.Body.Last;
import dev.weft.lowering.stream.Body.Recurrence;
import dev.weft.lowering.stream.Body.Reduction;
import dev.weft.lowering.target.Source;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The variables of a kernel: what its steps hand to each other, and in the end to the scalar code. */
final class Results implements Step.State {
    private final Context context;
    private final Body body;
    private final Recipe recipe;
    private final Map<Reduction, Accumulator> accumulators = new LinkedHashMap<>();
    private final Map<Last, Value.Variable> lasts = new LinkedHashMap<>();
    private final Recurrences recurrences;
    /** For each delay's value, the variable with it in its first lane. */
    private final Map<Node, Value.Variable> delayed = new LinkedHashMap<>();
    /** One lane for each chain. */
    private Value.@Nullable Variable state;

    private Value.@Nullable Variable remainingAtStart;

    Results(Context context, Body body, Recipe recipe) {
        this.context = context;
        this.body = body;
        this.recipe = recipe;
        this.recurrences = Recurrences.of(body);
    }

    void initialize(int unroll) {
        Step step = outsideLoop();
        boolean alwaysSteps = body.laneGuards().isEmpty() && body.tableChecks().isEmpty();
        for (Body.Result result : body.results()) {
            switch (result) {
                case Reduction reduction ->
                    accumulators.computeIfAbsent(reduction, r -> new Accumulator(context, r, unroll, alwaysSteps));
                case Last last ->
                    lasts.computeIfAbsent(last, _ -> context.kernel().variable(inFirstLane(step, last.initial(), 0)));
                case Recurrence _ -> {}
            }
        }
        for (Recurrence delay : recurrences.delays()) {
            delayed.put(delay.value(), context.kernel().variable(inFirstLane(step, delay.initial(), 0)));
        }
        if (!recurrences.chains().isEmpty()) {
            state = context.kernel().variable(sideBySide(step, Recurrence::initial));
        }
        if (Nodes.reachable(body.roots()).stream().anyMatch(node -> node.is(Op.ITERATION))) {
            remainingAtStart = context.kernel().variable(remaining());
        }
    }

    /** Computes the new values. The result assigns them, which must wait until nothing needs the old ones. */
    Runnable update(Step step) {
        List<Runnable> assignments = new ArrayList<>();
        accumulators.values().forEach(accumulator -> assignments.add(accumulator.add(step)));
        lasts.forEach((last, variable) -> {
            Value value = inFirstLane(step, last.term(), step.recipe().iterations() - 1);
            assignments.add(() -> context.kernel().assign(variable, value));
        });
        // A delay may be handed another's variable, so it must be assigned before that one is.
        for (Recurrence delay : recurrences.delays().reversed()) {
            Value value = inFirstLane(step, delay.next(), step.recipe().iterations() - 1);
            assignments.add(() -> context.kernel().assign(Objects.requireNonNull(delayed.get(delay.value())), value));
        }
        Value.Variable lanes = state;
        if (lanes != null) {
            Value next = sideBySide(step, Recurrence::next);
            assignments.add(() -> context.kernel().assign(lanes, next));
        }
        return () -> assignments.forEach(Runnable::run);
    }

    List<Value> finish() {
        Step step = outsideLoop();
        return body.results().stream()
                .map(result -> switch (result) {
                    case Reduction reduction ->
                        Objects.requireNonNull(accumulators.get(reduction)).finish(step);
                    case Last last -> context.emitter().firstLane(last.type(), Objects.requireNonNull(lasts.get(last)));
                    case Recurrence each ->
                        context.emitter().firstLane(each.type(), inFirstLane(step, each.value(), 0));
                })
                .toList();
    }

    @Override
    public Source.Register carried(Node node) {
        Value.Variable own = delayed.get(node);
        if (own != null) {
            return new Source.Register(own, 0);
        }
        int lane = recurrences.chains().stream().map(Recurrence::value).toList().indexOf(node);
        return new Source.Register(
                Objects.requireNonNull(state), lane * node.type().bytes());
    }

    @Override
    public Node next(Node carried) {
        return recurrences.delays().stream()
                .filter(delay -> delay.value().equals(carried))
                .findFirst()
                .orElseThrow()
                .next();
    }

    @Override
    public Value iterationsDone() {
        return context.emitter().apply(Op.SUB, Type.I32, Objects.requireNonNull(remainingAtStart), remaining());
    }

    private Value remaining() {
        return context.emitter()
                .broadcast(Type.I32, new Value.Scalar(context.kernel().remaining()));
    }

    private Step outsideLoop() {
        return new Step(context, recipe.withIterations(1), this, 0, null);
    }

    private Value sideBySide(Step step, Function<Recurrence, Node> part) {
        return step.vector(
                recurrences.chains().stream()
                        .map(each -> new Lane(part.apply(each), 0))
                        .toList(),
                recurrences.chains().getFirst().type());
    }

    private static Value inFirstLane(Step step, Node node, int iteration) {
        return step.vector(List.of(new Lane(node, iteration)), node.type());
    }
}
