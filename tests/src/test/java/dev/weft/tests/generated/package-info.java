/**
 * Random programs, each checked against the interpreter. A tree of {@link dev.weft.tests.generated.Choices} decides
 * everything about a program, and every tree gives a valid one, so a failure is shrunk by pruning its tree.
 */
@NullMarked
package dev.weft.tests.generated;

import org.jspecify.annotations.NullMarked;
