/** Each bit of a value as an affine function, over GF(2), of bits of other values. */
@NullMarked
package dev.weft.intrinsics.bits;

import org.jspecify.annotations.NullMarked;
