package dev.weft.lowering.cost;

import dev.weft.lowering.plan.KernelWriter;
import dev.weft.lowering.plan.Plan;
import dev.weft.lowering.stream.Entry;

/** Sets the kernels for some code against what C2 makes of it. */
public sealed interface Cost permits LoopCost, StraightCost {
    Plan.Estimate estimate(Entry entry, KernelWriter.Written written);
}
