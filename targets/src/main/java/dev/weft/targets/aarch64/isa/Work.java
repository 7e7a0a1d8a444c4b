package dev.weft.targets.aarch64.isa;

/** Instructions that occupy a core alike. {@link Pipes} says how. */
enum Work {
    SIMPLE,
    SELECT,
    ZIP,
    INSERT,
    LOOKUP,
    SHIFT,
    /** Accumulating and saturating forms. */
    SLOW_SHIFT,
    LANE_SHIFT,
    MULTIPLY,
    /** Widening multiplies and cryptography: one pass through the first pipe. */
    HALF_MULTIPLY,
    FLOAT,
    CONVERT,
    DIVIDE,
    /** To or from a general register. */
    TRANSFER,
    LOAD,
    STORE
}
