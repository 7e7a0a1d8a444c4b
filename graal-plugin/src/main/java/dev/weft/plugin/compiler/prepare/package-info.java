/** Phases that tidy Graal's graph, so that its loops can be lifted and weighed. */
@NullMarked
package dev.weft.plugin.compiler.prepare;

import org.jspecify.annotations.NullMarked;
