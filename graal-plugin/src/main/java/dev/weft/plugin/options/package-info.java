/**
 * The {@code weft.*} system properties.
 */
@NullMarked
package dev.weft.plugin.options;

import org.jspecify.annotations.NullMarked;
