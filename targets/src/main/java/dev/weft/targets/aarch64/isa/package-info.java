/** The NEON instructions that Weft uses: how each is encoded, and what it costs. */
@NullMarked
package dev.weft.targets.aarch64.isa;

import org.jspecify.annotations.NullMarked;
