package dev.weft.tests.gf2;

import dev.weft.tests.harness.Cases;

/** The cases of byte maps and CRCs. */
public final class Gf2Corpus {
    private Gf2Corpus() {}

    public static Cases all() {
        return Cases.in(ByteMaps.class, Crcs.class);
    }
}
