/** NEON instructions in Graal's LIR, and the renaming of vector registers after Graal has allocated them. */
@NullMarked
package dev.weft.targets.aarch64.lir;

import org.jspecify.annotations.NullMarked;
