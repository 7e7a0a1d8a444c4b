/** Thumb-2, VFP, NEON and MVE instructions as tables, and their way to bytes in an ELF object. */
@NullMarked
package dev.weft.targets.arm.isa;

import org.jspecify.annotations.NullMarked;
