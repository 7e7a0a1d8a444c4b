/** The AVX2 and AVX-512 instructions that Weft uses: how each is encoded, and what it costs. */
@NullMarked
package dev.weft.targets.x86.isa;

import org.jspecify.annotations.NullMarked;
