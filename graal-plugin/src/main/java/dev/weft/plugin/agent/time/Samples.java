package dev.weft.plugin.agent.time;

/**
 * Where the program's threads were found.
 *
 * @param instructions their addresses, each of which stands for an equal part of the time
 * @param seconds of CPU time
 */
@SuppressWarnings("ArrayRecordComponent")
public record Samples(long[] instructions, double seconds) {}
