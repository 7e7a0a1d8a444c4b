/** The CPUs that Weft knows, and the target for each. */
@NullMarked
package dev.weft.targets;

import org.jspecify.annotations.NullMarked;
