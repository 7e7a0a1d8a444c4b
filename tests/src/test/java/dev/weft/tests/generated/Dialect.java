package dev.weft.tests.generated;

/** What a generated program may use. */
public enum Dialect {
    FULL,

    /** The same, with a running value or a near miss of one in every loop. */
    RUNNING,

    /** A method with no loop, whose statements are alike but for a few. */
    STRAIGHT,
    /** A loop around inner loops, with borders, rows, index arrays and far strides. */
    NEST,

    /** A scanner, an escaper or a decoder. */
    TEXT,

    /**
     * What can be compiled ahead of time for a 32-bit CPU: one loop in a static method, on primitives of at most 32
     * bits and arrays of them.
     */
    PLAIN
}
