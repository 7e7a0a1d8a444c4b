package dev.weft.tests.runtime;

import java.util.Arrays;

/** Keeps a sum hot until its result shows that it was reordered. */
final class UntilReordered {
    /** In order, each 1 that follows is rounded away. */
    private static final float LARGE = 1 << 24;

    private UntilReordered() {}

    static float sum(float[] terms) {
        float sum = 0;
        for (float term : terms) {
            sum += term;
        }
        return sum;
    }

    public static void main(String[] args) {
        float[] terms = new float[Pixels.COUNT];
        Arrays.fill(terms, 1);
        Runnable exactInAnyOrder = () -> {
            if (sum(terms) != terms.length) {
                throw new AssertionError("wrong sum");
            }
        };
        float[] uneven = terms.clone();
        uneven[0] = LARGE;
        Pixels.runUntil(() -> sum(uneven) > LARGE, exactInAnyOrder);
        exactInAnyOrder.run();
    }
}
