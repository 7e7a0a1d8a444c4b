/** Ahead-of-time code for 32-bit ARM, run under QEMU and compared with the JVM and with clang. */
@NullMarked
package dev.weft.tests.arm;

import org.jspecify.annotations.NullMarked;
