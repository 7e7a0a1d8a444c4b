/** Instruction selection for AVX2 and AVX-512, and the peepholes after it. */
@NullMarked
package dev.weft.targets.x86.select;

import org.jspecify.annotations.NullMarked;
