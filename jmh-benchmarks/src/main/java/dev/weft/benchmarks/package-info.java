/**
 * Benchmarks, and the command that compares them. A method {@code foo} is plain Java, which runs under C2 and under
 * Weft. A method {@code fooByVectorApi}, {@code fooByIsal} or {@code fooByJdk} is a peer that returns the same result.
 */
@NullMarked
package dev.weft.benchmarks;

import org.jspecify.annotations.NullMarked;
