/** GHASH: the proof that a loop multiplies in GF(2^128), and the kernel that does it by carry-less multiplication. */
@NullMarked
package dev.weft.intrinsics.ghash;

import org.jspecify.annotations.NullMarked;
