/**
 * Drives Graal, with Weft's phases, over one method at a time.
 */
@NullMarked
package dev.weft.plugin.compile;

import org.jspecify.annotations.NullMarked;
