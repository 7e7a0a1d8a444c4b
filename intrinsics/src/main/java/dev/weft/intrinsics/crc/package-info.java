/** Cyclic redundancy checks: the proof that a loop is one, and the kernel that folds it by carry-less multiplication. */
@NullMarked
package dev.weft.intrinsics.crc;

import org.jspecify.annotations.NullMarked;
