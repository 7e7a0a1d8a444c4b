package dev.weft.tests.loops;

import dev.weft.tests.harness.Cases;

/** The cases that every target must get right. */
public final class Corpus {
    private Corpus() {}

    public static Cases all() {
        return Cases.in(
                Groups.class,
                Shapes.class,
                Places.class,
                Spellings.class,
                Segments.class,
                Cycles.class,
                Scratch.class,
                Operations.class,
                Branches.class,
                Detours.class,
                Text.class,
                Lookups.class,
                SBoxes.class,
                Rounds.class,
                Reductions.class,
                Delays.class,
                RunningTotals.class,
                Checksums.class,
                Extrema.class,
                Folds.class,
                MultiplyAdds.class,
                BitMaps.class,
                StraightLine.class,
                Butterflies.class,
                Halves.class,
                Nests.class,
                Borders.class,
                Hazards.class);
    }
}
