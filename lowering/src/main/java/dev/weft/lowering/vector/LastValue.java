package dev.weft.lowering.vector;

import dev.weft.lowering.carried.Result;
import dev.weft.lowering.carried.Result.Last;
import dev.weft.lowering.machine.Value;
import java.util.Map;

/** Keeps what a node was in the latest iteration, in the first lane of a variable. */
record LastValue(Last last) implements Strategy {
    @Override
    public Carry start(Start start) {
        Context context = start.context();
        Value.Variable latest = context.kernel().variable(start.step().inFirstLane(last.initial(), 0));
        return new Carry() {
            @Override
            public Runnable step(Step step) {
                Value value = step.inFirstLane(last.term(), step.recipe().iterations() - 1);
                return () -> context.kernel().assign(latest, value);
            }

            @Override
            public Map<Result, Value> finish(Step step) {
                return Map.of(last, context.emitter().firstLane(last.type(), latest));
            }
        };
    }
}
