package dev.weft.lowering.plan;

import dev.weft.lowering.Outcome;
import dev.weft.lowering.machine.Kernel;
import dev.weft.lowering.stream.Body;
import dev.weft.lowering.target.Target;

/** The last pass: it turns a body into machine code. The vectorizer is the general one. */
public interface KernelWriter {
    Outcome<Written> write(Body body, Target target);

    /**
     * A kernel, and what the code around it needs to know.
     *
     * @param minTrips the fewest iterations that the kernel accepts
     * @param step the most iterations of which it does all loads before all stores
     * @param cycles a model's cycles for one run with the loop's expected trip count, without the entry checks
     */
    record Written(Kernel kernel, int minTrips, int step, double cycles) {}
}
