/** Passes on loops that simplify the masks and selects that branches leave behind. */
@NullMarked
package dev.weft.lowering.branches;

import org.jspecify.annotations.NullMarked;
