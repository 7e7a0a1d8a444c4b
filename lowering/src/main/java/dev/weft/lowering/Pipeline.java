package dev.weft.lowering;

import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.stream.Body;
import dev.weft.lowering.target.Target;
import java.util.ArrayList;
import java.util.List;

/** Every pass from a lifted loop to its plans, in order. A pipeline is immutable. */
public final class Pipeline {
    /** Where an added pass on bodies runs. */
    public enum Slot {
        /** Arithmetic is still as wide as Java's. */
        BEFORE_NARROWING,
        /** Each node has its final type, so the pass may add only what the target supports. */
        AFTER_NARROWING
    }

    private record Named<T>(String name, T value) {}

    private final List<Named<?>> added;

    private Pipeline(List<Named<?>> added) {
        this.added = added;
    }

    public static Pipeline standard() {
        return new Pipeline(List.of());
    }

    /**
     * Adds a pass that runs once inductions are sums with ITERATION and stores are forwarded, and before table reads
     * become look-ups. It keeps the carried values in their order.
     */
    public Pipeline withLoopPass(String name, Pass<Loop> pass) {
        return with(new Named<>(name, pass));
    }

    /** Adds a pass that is a matter of cost: the body is written with and without it, and the cheaper is kept. */
    public Pipeline withBodyPass(Slot slot, String name, Pass<Body> pass) {
        return with(new Named<>(name, pass));
    }

    /** Adds a writer that gets each body before the vectorizer does. */
    public Pipeline withWriter(String name, KernelWriter writer) {
        return with(new Named<>(name, writer));
    }

    /** One plan for each version of the loop. Their entry checks exclude each other. */
    public Outcome<List<Plan>> plan(Loop loop, Target target) {
        return Outcome.declined(0, "the passes are not written yet");
    }

    private Pipeline with(Named<?> addition) {
        List<Named<?>> all = new ArrayList<>(added);
        all.add(addition);
        return new Pipeline(all);
    }
}
