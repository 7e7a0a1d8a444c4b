/** Passes on bodies that replace Java's arithmetic with operations that vector units have. */
@NullMarked
package dev.weft.lowering.arithmetic;

import org.jspecify.annotations.NullMarked;
