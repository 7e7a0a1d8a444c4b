package dev.weft.lowering.ir;

/**
 * How a store finds its place. A packed store's position is where it would write if its mask had always held. It really
 * writes one element earlier for each iteration so far in which the mask did not.
 */
public enum Packing {
    NONE,
    /** {@code if (mask) out[n++] = x} */
    KEPT,
    /** {@code out[n] = x; if (mask) n++} */
    EVERY
}
