/**
 * What all targets share about moving bytes between registers: the pattern, and the search for permutes that give it.
 */
@NullMarked
package dev.weft.targets.shuffle;

import org.jspecify.annotations.NullMarked;
