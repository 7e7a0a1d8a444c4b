/** What the flag costs a program that has little to gain from it. */
@NullMarked
package dev.weft.benchmarks.overhead;

import org.jspecify.annotations.NullMarked;
