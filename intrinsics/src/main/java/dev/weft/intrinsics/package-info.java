/** Proofs that some dataflow is a known function, which a CPU may have instructions for. */
@NullMarked
package dev.weft.intrinsics;

import org.jspecify.annotations.NullMarked;
