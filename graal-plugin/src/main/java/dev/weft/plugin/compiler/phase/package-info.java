/** Weft's phases in Graal's pipeline, and what one compilation learns from them. */
@NullMarked
package dev.weft.plugin.compiler.phase;

import org.jspecify.annotations.NullMarked;
