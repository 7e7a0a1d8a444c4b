/** AArch64 with NEON: its cores, and the target that joins selection, encoding and Graal's back end. */
@NullMarked
package dev.weft.targets.aarch64;

import org.jspecify.annotations.NullMarked;
