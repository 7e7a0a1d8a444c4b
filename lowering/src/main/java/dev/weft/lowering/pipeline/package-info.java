/** The order of the passes, the search among their choices, and the verifier that runs between them. */
@NullMarked
package dev.weft.lowering.pipeline;

import org.jspecify.annotations.NullMarked;
