/**
 * The cost model, in cycles. {@link dev.weft.lowering.cost.KernelCost} ranks the ways to vectorize one body,
 * {@link dev.weft.lowering.cost.LoopCost} sets the best against C2's code for the loop, and
 * {@link dev.weft.lowering.cost.MethodCost} adds up a whole method. Only the throughput of instructions is left to the
 * target. The constants were fitted to Zen 3 and Zen 4.
 */
@NullMarked
package dev.weft.lowering.cost;

import org.jspecify.annotations.NullMarked;
