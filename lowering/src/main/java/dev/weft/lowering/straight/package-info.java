/**
 * Passes for straight-line code, which is a loop of one trip. Its lanes are not iterations, but statements that do alike
 * things to neighbouring elements.
 */
@NullMarked
package dev.weft.lowering.straight;

import org.jspecify.annotations.NullMarked;
