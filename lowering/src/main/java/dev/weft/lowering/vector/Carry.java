package dev.weft.lowering.vector;

import dev.weft.lowering.carried.Result;
import dev.weft.lowering.machine.Value;
import java.util.Map;

/** A {@link Strategy} at work in one kernel, whose variables have their first values. */
interface Carry {
    /** Computes the new values. The result assigns them, which must wait until nothing needs the old ones. */
    Runnable step(Step step);

    /** In the epilogue: a scalar for each of the results that it keeps. */
    default Map<Result, Value> finish(Step step) {
        return Map.of();
    }
}
