/** Compiles a whole method to a C function for 32-bit ARM. No Java code stands behind it to finish a loop or throw. */
@NullMarked
package dev.weft.plugin.tools.aot;

import org.jspecify.annotations.NullMarked;
