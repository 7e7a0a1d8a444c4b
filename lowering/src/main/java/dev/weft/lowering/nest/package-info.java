/** Turns one symbolic round of an inner loop into the values, guards and stores of all its rounds. */
@NullMarked
package dev.weft.lowering.nest;

import org.jspecify.annotations.NullMarked;
