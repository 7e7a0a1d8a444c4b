/** The rewrites of loops and bodies that every target shares. The pipeline gives their order. */
@NullMarked
package dev.weft.lowering.passes;

import org.jspecify.annotations.NullMarked;
