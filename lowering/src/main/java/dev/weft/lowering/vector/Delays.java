package dev.weft.lowering.vector;

import dev.weft.lowering.carried.Result;
import dev.weft.lowering.carried.Result.Recurrence;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.machine.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Values that only remember an earlier iteration's, as in {@code previous = a[i]}. Each lane takes its neighbour's, and
 * the first takes it from the first lane of a variable.
 */
final class Delays implements Carry {
    /** Each delay comes after those that it reads. */
    record Of(List<Recurrence> delays) implements Strategy {
        @Override
        public Carry start(Start start) {
            return new Delays(start, delays);
        }
    }

    record Delay(Recurrence recurrence, Value.Variable variable) {}

    private final Context context;
    private final List<Delay> delays;

    private Delays(Strategy.Start start, List<Recurrence> recurrences) {
        this.context = start.context();
        this.delays = recurrences.stream()
                .map(each ->
                        new Delay(each, context.kernel().variable(start.step().inFirstLane(each.initial(), 0))))
                .toList();
    }

    Optional<Delay> of(Node carried) {
        return delays.stream()
                .filter(delay -> delay.recurrence().value().equals(carried))
                .findFirst();
    }

    @Override
    public Runnable step(Step step) {
        List<Runnable> assignments = new ArrayList<>();
        // A delay may be handed another's variable, so it must be assigned before that one is.
        for (Delay delay : delays.reversed()) {
            Value value =
                    step.inFirstLane(delay.recurrence().next(), step.recipe().iterations() - 1);
            assignments.add(() -> context.kernel().assign(delay.variable(), value));
        }
        return () -> assignments.forEach(Runnable::run);
    }

    @Override
    public Map<Result, Value> finish(Step step) {
        Map<Result, Value> values = new HashMap<>();
        for (Delay delay : delays) {
            values.put(
                    delay.recurrence(),
                    context.emitter().firstLane(delay.recurrence().type(), delay.variable()));
        }
        return values;
    }
}
