/** The corpus: loops of every kind that Weft takes, in the spellings that real code uses. All targets share it. */
@NullMarked
package dev.weft.tests.loops;

import org.jspecify.annotations.NullMarked;
