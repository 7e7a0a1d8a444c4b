/** Selected machine instructions in structured control flow, before register allocation. */
@NullMarked
package dev.weft.lowering.machine;

import org.jspecify.annotations.NullMarked;
