package dev.weft.lowering.ir;

import java.util.List;

/**
 * An access group: bytes at constant offsets from a point that moves by a constant with each iteration. Iteration
 * {@code i} touches only the {@code extent} bytes from {@code start + i * stride}, all of which can be read.
 *
 * <p>An <em>indexed</em> stream has a memory or a start that varies, and that scalar code in the kernel computes: once
 * for a step if it has a stride, and otherwise for each iteration that it depends on.
 *
 * @param start a position in the terms of {@code space}
 * @param stride in bytes: negative if the loop walks down, and zero for a table
 */
public record Stream(Space space, Node memory, Node start, int stride, int extent, Packing packing) {
    /** Beyond this stride, a step would load mostly bytes that it does not use. */
    public static final int MOST_STRIDE = 256;

    public Stream(Space space, Node memory, Node start, int stride, int extent) {
        this(space, memory, start, stride, extent, Packing.NONE);
    }

    /** Whether it moves only in the iterations where its one store's mask holds. */
    public boolean isPacked() {
        return packing != Packing.NONE;
    }

    public boolean isIndexed() {
        return !memory.isInvariant() || !start.isInvariant();
    }

    /** Whether each iteration of a step has an address of its own. */
    public boolean isScattered() {
        return stride == 0
                && isIndexed()
                && Nodes.reachable(List.of(memory, start))
                        .contains(start.graph().iteration());
    }

    /** The path of the innermost loop that moves it. */
    public int loops() {
        return memory.loops() | start.loops();
    }

    /** Whether it is the same bytes throughout a kernel. */
    public boolean isFixed() {
        return stride == 0 && !isIndexed();
    }
}
