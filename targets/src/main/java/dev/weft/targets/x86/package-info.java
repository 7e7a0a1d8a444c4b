/** x86-64 with AVX2 or AVX-512. */
@NullMarked
package dev.weft.targets.x86;

import org.jspecify.annotations.NullMarked;
