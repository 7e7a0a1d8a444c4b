/** A loop once its accesses are grouped into strided streams and its safety is reduced to entry checks. */
@NullMarked
package dev.weft.lowering.stream;

import org.jspecify.annotations.NullMarked;
