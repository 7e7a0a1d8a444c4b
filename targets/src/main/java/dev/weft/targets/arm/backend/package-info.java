/**
 * From a routine to machine code: scalar code, loops and pointers, register allocation, the stack frame and VPT blocks.
 * Graal has no 32-bit ARM back end, so all of it is here.
 */
@NullMarked
package dev.weft.targets.arm.backend;

import org.jspecify.annotations.NullMarked;
