/** The command line, and a step of the build. */
@NullMarked
package dev.weft.plugin.tools;

import org.jspecify.annotations.NullMarked;
