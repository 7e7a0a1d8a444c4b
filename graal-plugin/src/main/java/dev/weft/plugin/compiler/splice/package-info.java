/**
 * Puts plans into a Graal graph: entry checks and an opaque kernel node in the high tier, and the kernel's own control
 * flow and instructions late in the low tier.
 */
@NullMarked
package dev.weft.plugin.compiler.splice;

import org.jspecify.annotations.NullMarked;
