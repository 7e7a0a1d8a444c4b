package dev.weft.lowering.target;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.machine.Address;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of a stream that a step may touch, as offsets from its pointer. It can be smaller than a register.
 *
 * @param limit in a step that runs only some of its iterations: an I32 offset at which the window really ends
 * @param iteration as in an {@link Address}
 */
public record Window(int stream, int from, int to, @Nullable Node limit, int iteration) {
    public Window(int stream, int from, int to, @Nullable Node limit) {
        this(stream, from, to, limit, 0);
    }

    public int size() {
        return to - from;
    }

    public Address at(int offset) {
        return new Address(stream, offset, iteration);
    }
}
