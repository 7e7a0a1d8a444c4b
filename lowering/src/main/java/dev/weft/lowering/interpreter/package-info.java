/** The reference semantics of loops and bodies, against which the passes are tested. */
@NullMarked
package dev.weft.lowering.interpreter;

import org.jspecify.annotations.NullMarked;
