/** Weft's code under the JVM's variety: collectors, object layouts, threads, huge arrays and protected memory. */
@NullMarked
package dev.weft.tests.vm;

import org.jspecify.annotations.NullMarked;
