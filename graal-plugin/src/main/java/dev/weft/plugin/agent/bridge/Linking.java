package dev.weft.plugin.agent.bridge;

/** What the parser does on meeting a class that the program has not used yet. */
public enum Linking {
    /** Nothing, so the program cannot tell: the compiled code deoptimizes if it ever gets there. */
    NONE,
    /** Loads it, but runs none of its code unless it belongs to the JDK. The result is for reading, not for running. */
    LOAD,
    /** Loads and initializes it. */
    INITIALIZE
}
