package dev.weft.targets.aarch64.select;

import static dev.weft.targets.aarch64.isa.NeonOpcode.SIZE;

import java.util.Arrays;
import java.util.function.IntUnaryOperator;

/** The bytes of a register in terms of numbered inputs: 16 times the input plus the byte in it, or ANY, or ZERO. */
final class Pattern {
    static final int ANY = -1;
    static final int ZERO = -2;

    private final int[] sources = new int[SIZE];
    private final int inputs;
    private final boolean hasZeros;
    private final boolean inPlace;

    private Pattern(IntUnaryOperator sourceOfByte) {
        int used = 0;
        boolean zeros = false;
        boolean moves = false;
        for (int at = 0; at < SIZE; at++) {
            int source = sourceOfByte.applyAsInt(at);
            sources[at] = source;
            zeros |= source == ZERO;
            if (source >= 0) {
                used |= 1 << (source / SIZE);
                moves |= source % SIZE != at;
            }
        }
        inputs = used;
        hasZeros = zeros;
        inPlace = !moves;
    }

    static Pattern of(IntUnaryOperator sourceOfByte) {
        return new Pattern(sourceOfByte);
    }

    int at(int position) {
        return sources[position];
    }

    /** A bit for each input that it uses. */
    int inputs() {
        return inputs;
    }

    boolean hasZeros() {
        return hasZeros;
    }

    /** Whether every byte keeps its position. */
    boolean isInPlace() {
        return inPlace;
    }

    /** Whether an input as it is, or a register of zeros, will do. */
    boolean isFree() {
        return inputs == 0 || (inPlace && !hasZeros && Integer.bitCount(inputs) == 1);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Pattern that && Arrays.equals(sources, that.sources);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(sources);
    }
}
