/**
 * The subcommands of {@code bin/weft} that need a JVM.
 */
@NullMarked
package dev.weft.plugin.tools.cli;

import org.jspecify.annotations.NullMarked;
