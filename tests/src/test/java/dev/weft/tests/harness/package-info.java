/**
 * Runs code under Weft in a real JVM, and compares it with the interpreter.
 *
 * <p>A test starts a {@link dev.weft.tests.harness.Worker} on a {@link dev.weft.tests.harness.Jvm}, and hands it
 * methods marked {@link dev.weft.tests.harness.Case}. Inside that JVM, {@link dev.weft.tests.harness.Checker} has Weft
 * compile each one and calls it beside a copy that is never compiled.
 */
@NullMarked
package dev.weft.tests.harness;

import org.jspecify.annotations.NullMarked;
