/** x86 instructions in Graal's LIR. */
@NullMarked
package dev.weft.targets.x86.backend;

import org.jspecify.annotations.NullMarked;
