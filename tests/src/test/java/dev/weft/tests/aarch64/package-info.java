/** Weft in Debian's AArch64 JDK, under QEMU. */
@NullMarked
package dev.weft.tests.aarch64;

import org.jspecify.annotations.NullMarked;
