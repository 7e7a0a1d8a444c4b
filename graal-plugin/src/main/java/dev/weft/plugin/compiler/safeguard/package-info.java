/** Phases that keep Graal's scalar code from doing worse than C2's in rare cases. */
@NullMarked
package dev.weft.plugin.compiler.safeguard;

import org.jspecify.annotations.NullMarked;
