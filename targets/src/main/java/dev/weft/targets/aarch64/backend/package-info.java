/** NEON instructions in Graal's LIR, and the renaming of vector registers after Graal has allocated them. */
@NullMarked
package dev.weft.targets.aarch64.backend;

import org.jspecify.annotations.NullMarked;
