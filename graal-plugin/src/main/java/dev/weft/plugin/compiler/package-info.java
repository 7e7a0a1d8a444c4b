/** Turns one method into machine code with Graal. It is loaded only while there is something to compile. */
@NullMarked
package dev.weft.plugin.compiler;

import org.jspecify.annotations.NullMarked;
