/** Byte maps of the form {@code y = M·x + c} over GF(2), whether written as bit operations or as tables. */
@NullMarked
package dev.weft.intrinsics.affine;

import org.jspecify.annotations.NullMarked;
