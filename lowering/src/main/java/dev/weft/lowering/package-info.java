/** From a scalar loop to a plan for running it on a vector unit. Nothing here knows Graal. */
@NullMarked
package dev.weft.lowering;

import org.jspecify.annotations.NullMarked;
