package dev.weft.lowering.vector;

import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Value;

/** Counts iterations for the nodes that read ITERATION. The kernel counts down anyway, so a step has nothing to add. */
final class Counter implements Carry {
    record Of() implements Strategy {
        @Override
        public Carry start(Start start) {
            return new Counter(start.context());
        }

        @Override
        public boolean takesPartialSteps() {
            return true;
        }
    }

    private final Context context;
    private final Value.Variable remainingAtStart;

    private Counter(Context context) {
        this.context = context;
        this.remainingAtStart = context.kernel().variable(remaining());
    }

    /** In every I32 lane, how many iterations lie before the pointers. */
    Value iterationsDone() {
        return context.emitter().apply(Op.SUB, Type.I32, remainingAtStart, remaining());
    }

    @Override
    public Runnable step(Step step) {
        return () -> {};
    }

    private Value remaining() {
        return context.emitter()
                .broadcast(Type.I32, new Value.Scalar(context.kernel().remaining()));
    }
}
