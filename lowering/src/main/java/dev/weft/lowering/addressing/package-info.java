/** Passes on loops that turn each access into a strided one, a forwarded value or a table look-up. */
@NullMarked
package dev.weft.lowering.addressing;

import org.jspecify.annotations.NullMarked;
