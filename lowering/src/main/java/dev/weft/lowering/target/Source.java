package dev.weft.lowering.target;

import dev.weft.lowering.machine.Value;

/** Where one byte of a register comes from. A list of these, one for each byte, describes any data movement. */
public sealed interface Source {
    Source ANY = new Any();
    Source ZERO = new Zero();

    /** Nothing will look at this byte. */
    record Any() implements Source {}

    record Zero() implements Source {}

    record Register(Value value, int index) implements Source {}

    /** The offset is from the stream's pointer, like the window's own bounds. */
    record Memory(Window window, int offset) implements Source {}
}
