/** Finds out what Weft would do with classes that are not running, for any CPU. */
@NullMarked
package dev.weft.plugin.tools.explain;

import org.jspecify.annotations.NullMarked;
