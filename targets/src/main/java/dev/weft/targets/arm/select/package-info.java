/** Instruction selection for NEON and MVE. */
@NullMarked
package dev.weft.targets.arm.select;

import org.jspecify.annotations.NullMarked;
