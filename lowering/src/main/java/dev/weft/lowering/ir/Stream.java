package dev.weft.lowering.ir;

/**
 * An access group: bytes at constant offsets from a point that moves by a constant with each iteration. Iteration
 * {@code i} touches only the {@code extent} bytes from {@code start + i * stride}, all of which can be read.
 *
 * @param start an invariant position in the terms of {@code space}
 * @param stride in bytes: negative if the loop walks down, and zero for a table
 */
public record Stream(Space space, Node memory, Node start, int stride, int extent) {}
