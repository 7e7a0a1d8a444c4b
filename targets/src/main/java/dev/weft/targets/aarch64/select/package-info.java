/** Instruction selection for NEON, and the peepholes after it. */
@NullMarked
package dev.weft.targets.aarch64.select;

import org.jspecify.annotations.NullMarked;
