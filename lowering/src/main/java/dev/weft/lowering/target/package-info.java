/** The questions that the shared passes ask of a CPU. */
@NullMarked
package dev.weft.lowering.target;

import org.jspecify.annotations.NullMarked;
