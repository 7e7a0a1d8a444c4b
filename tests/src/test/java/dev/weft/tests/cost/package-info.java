/** The cost model's decisions on real profiles. */
@NullMarked
package dev.weft.tests.cost;

import org.jspecify.annotations.NullMarked;
