package dev.weft.lowering.machine;

import dev.weft.lowering.ir.Node;
import java.util.List;

/**
 * A piece of a kernel. An instruction's outputs are used only later in its own list, or in lists nested there; values
 * get out through variables. Nodes are scalar expressions, as in {@link Value.Scalar}.
 */
public sealed interface Statement
        permits Instruction,
                Statement.Repeat,
                Statement.When,
                Statement.Advance,
                Statement.Append,
                Statement.Assign,
                Statement.Leave,
                Statement.Rounds,
                Statement.Require,
                Statement.Sweep,
                Statement.Stop {

    /** {@code do body while (REMAINING >= minimum)}. The code around it makes sure that the first round is due. */
    record Repeat(int minimum, List<Statement> body) implements Statement {}

    /** An inner loop: {@code for (round = 0; round < count; round++) body}. The count is at least 1. */
    record Rounds(Node round, Node count, List<Statement> body) implements Statement {}

    /**
     * Skips to the kernel's epilogue unless a condition holds in an iteration, counted from the pointers. What the
     * condition reads from memory is not read again for that iteration, so no other thread can undo the test.
     */
    record Require(Node condition, int iteration) implements Statement {}

    /**
     * Runs a step of {@code width} iterations until none remain, provided that those done and those remaining are at
     * least as many. The last step starts early enough to end with the last iteration, and so repeats some.
     */
    record Sweep(int width, List<Statement> body) implements Statement {}

    /**
     * In a {@link Sweep}, ends the step if it flags an iteration, and takes that one and all after it off the offer.
     *
     * @param flags as {@link dev.weft.lowering.target.Emitter#laneBits} gives them
     */
    record Stop(Value flags) implements Statement {}

    /** {@code if (condition) body}. */
    record When(Node condition, List<Statement> body) implements Statement {}

    /** Takes an I32, which may be negative, from REMAINING, and moves each stream's pointer by that many strides, unless the stream is packed. */
    record Advance(Node iterations) implements Statement {}

    /** Moves a packed stream's pointer on by one element for each {@code bitsPerLane} bits that are set in a scalar. */
    record Append(int stream, Value flags, int bitsPerLane) implements Statement {}

    record Assign(Value.Variable variable, Value value) implements Statement {}

    /** Skips to the kernel's epilogue if an I32 is not zero. */
    record Leave(Value flag) implements Statement {}
}
