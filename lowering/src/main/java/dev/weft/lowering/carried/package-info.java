/** What becomes of the values that one iteration hands to the next, so that iterations can run side by side. */
@NullMarked
package dev.weft.lowering.carried;

import org.jspecify.annotations.NullMarked;
