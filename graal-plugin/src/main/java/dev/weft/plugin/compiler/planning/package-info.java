/**
 * Takes a graph's loops and blocks through the pipeline, and asks the cost model whether the method is worth taking.
 */
@NullMarked
package dev.weft.plugin.compiler.planning;

import org.jspecify.annotations.NullMarked;
