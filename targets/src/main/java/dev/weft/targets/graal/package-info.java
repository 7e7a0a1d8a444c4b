/** What a target adds so that Graal can put its kernels in a method. */
@NullMarked
package dev.weft.targets.graal;

import org.jspecify.annotations.NullMarked;
