/** Passes on bodies that choose the lane in which each value is computed. */
@NullMarked
package dev.weft.lowering.lanes;

import org.jspecify.annotations.NullMarked;
