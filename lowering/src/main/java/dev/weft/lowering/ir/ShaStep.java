package dev.weft.lowering.ir;

import java.util.List;

/**
 * What a SHA node computes. Its arguments and result are four 32-bit words each, in the lanes that the target chooses.
 */
public enum ShaStep {
    /** {@code (x, y)}: the sum in each lane. */
    ADD_WORDS,
    /** {@code (w0, w4, w8, w12)}: the four words of the schedule that follow these sixteen. */
    SHA1_SCHEDULE,
    /** {@code (abcd)}: what e will be four rounds later, in the lane of a. The other lanes are zero. */
    SHA1_E,
    /**
     * {@code (abcd, e, w)}: abcd after four of the first 20 rounds, with their standard constant. The next three are for
     * the later rounds. The second argument has the form of a {@link #SHA1_E}.
     */
    SHA1_ROUNDS_0,
    SHA1_ROUNDS_20,
    SHA1_ROUNDS_40,
    SHA1_ROUNDS_60,
    /** As {@link #SHA1_SCHEDULE}. */
    SHA256_SCHEDULE,
    /** {@code (upper, lower, w + k)}: the half of the state that has a, after four rounds. */
    SHA256_UPPER,
    /** The other half. */
    SHA256_LOWER;

    private static final List<ShaStep> ALL = List.of(values());

    public static ShaStep of(Node node) {
        return ALL.get((int) node.immediate());
    }

    /** The step that does one of SHA-1's 80 rounds. */
    public static ShaStep forSha1Round(int round) {
        return ALL.get(ALL.indexOf(SHA1_ROUNDS_0) + round / 20);
    }

    /** For rounds of SHA-1: which twenty, from 0 to 3. */
    public int stage() {
        return ALL.indexOf(this) - ALL.indexOf(SHA1_ROUNDS_0);
    }

    /** For rounds of SHA-1: the constant that each adds. */
    public int constant() {
        return List.of(0x5a827999, 0x6ed9eba1, 0x8f1bbcdc, 0xca62c1d6).get(stage());
    }

    public Node apply(Node... args) {
        return args[0].graph().make(Op.SHA, Type.I128, List.of(args), ALL.indexOf(this));
    }
}
