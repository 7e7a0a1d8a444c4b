/** 32-bit ARM, which no JVM with JVMCI runs on. Kernels for it are compiled ahead of time, into ELF objects. */
@NullMarked
package dev.weft.targets.arm;

import org.jspecify.annotations.NullMarked;
