/**
 * The {@code weft.*} system properties.
 */
@NullMarked
package dev.weft.plugin.agent.options;

import org.jspecify.annotations.NullMarked;
