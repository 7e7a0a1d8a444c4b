/**
 * Drives Graal, with Weft's phases, over one method at a time.
 */
@NullMarked
package dev.weft.plugin.compiler.driver;

import org.jspecify.annotations.NullMarked;
