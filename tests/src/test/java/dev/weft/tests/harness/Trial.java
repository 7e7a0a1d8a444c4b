package dev.weft.tests.harness;

/** One call of a case. Equal trials give equal arguments. */
public record Trial(Kind kind, int size, long seed) {

    public enum Kind {
        /** Valid arguments with evenly spread values, like those that the profile was taken on. */
        PLAIN,
        /** Valid arguments with many zeros, extremes, NaNs and infinities. */
        EDGES,
        /** One value breaks what was declared: its range, a table's affinity, a count or an offset. */
        STRAY,
        /** Two arrays or buffers of one type share their memory. */
        ALIASED,
        /** One array or buffer is too short. */
        SHORT,
        /** One array or buffer is null. */
        NULL,
        /** Some {@link Case.Wild} arguments are far from their ranges. */
        WILD;

        boolean isValid() {
            return this == PLAIN || this == EDGES;
        }
    }

    @Override
    public String toString() {
        return "%s trial of size %d, seed %d".formatted(kind, size, seed);
    }
}
