/** The Java side of {@code bin/test-avx512}, which checks the end-to-end cases in one JVM, natively or in Bochs. */
@NullMarked
package dev.weft.tests.avx512;

import org.jspecify.annotations.NullMarked;
