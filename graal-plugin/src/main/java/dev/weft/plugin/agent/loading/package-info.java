/** Loads the compiler when it is needed, and gives its memory back when Weft is idle or the program needs it. */
@NullMarked
package dev.weft.plugin.agent.loading;

import org.jspecify.annotations.NullMarked;
