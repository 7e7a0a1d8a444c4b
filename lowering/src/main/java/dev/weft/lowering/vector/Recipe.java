package dev.weft.lowering.vector;

import dev.weft.lowering.ir.Type;
import org.jspecify.annotations.Nullable;

/**
 * One way to vectorize a body.
 *
 * @param iterations how many a full step runs: a power of two
 * @param structureLane the lanes of structured loads and stores, or null to use none
 * @param scatters whether members are stored one by one, rather than interleaved first
 */
record Recipe(
        int vectorSize,
        int iterations,
        Layout layout,
        Families families,
        @Nullable Type structureLane,
        boolean scatters) {

    Recipe withIterations(int fewer) {
        return new Recipe(vectorSize, fewer, layout, families, structureLane, scatters);
    }

    Recipe withoutStructures() {
        return new Recipe(vectorSize, iterations, layout, families, null, scatters);
    }

    /** A step that stops early needs its iterations in order, and cannot predicate a structured access. */
    Recipe forPartialStep() {
        return new Recipe(vectorSize, iterations, Layout.NATURAL, families, null, scatters);
    }
}
