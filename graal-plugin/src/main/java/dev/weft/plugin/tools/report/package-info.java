/** Reads the files that {@code weft.report} names, and sums them up for a person. */
@NullMarked
package dev.weft.plugin.tools.report;

import org.jspecify.annotations.NullMarked;
