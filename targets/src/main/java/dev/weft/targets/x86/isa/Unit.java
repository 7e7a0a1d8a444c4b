package dev.weft.targets.x86.isa;

/** The kind of execution port that an instruction keeps busy. */
public enum Unit {
    /** None to speak of, besides that of a load or store. */
    MOVE,
    ALU,
    /** Within 16-byte blocks; shifts too. */
    SHUFFLE,
    /** Across 16-byte blocks. */
    PERMUTE,
    MULTIPLY,
    /** Not pipelined, or microcoded on some cores. */
    SLOW
}
