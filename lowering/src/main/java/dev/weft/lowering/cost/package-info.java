/** The cost model: the cycles that the stock JIT and a kernel are expected to take. */
@NullMarked
package dev.weft.lowering.cost;

import org.jspecify.annotations.NullMarked;
