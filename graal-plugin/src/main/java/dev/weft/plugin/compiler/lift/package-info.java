/** Turns part of a Graal graph into the loop IR by executing it symbolically. Nothing here changes the graph. */
@NullMarked
package dev.weft.plugin.compiler.lift;

import org.jspecify.annotations.NullMarked;
