/** Proves that some dataflow is the compression function of SHA-1 or SHA-256, and restates it for the CPU's instructions. */
@NullMarked
package dev.weft.intrinsics.sha;

import org.jspecify.annotations.NullMarked;
