package dev.weft.lowering.vector;

import dev.weft.lowering.machine.Address;
import dev.weft.lowering.stream.Body;

/**
 * A loop over more than the first cache holds waits for its lines, most of all where it stores: stores leave the core in
 * order, so one that misses holds up the rest.
 */
final class Prefetches {
    private static final int LINE = 64;

    private Prefetches() {}

    /** One for each line that a round of so many iterations covers, if the target wants any. */
    static void write(Body body, int iterations, Context context) {
        int bytesPerIteration = body.streams().stream()
                .mapToInt(stream -> Math.abs(stream.stride()))
                .sum();
        int distance = context.target().prefetchDistance(bytesPerIteration * Vectorizer.trips(body));
        for (int stream = 0; distance > 0 && stream < body.streams().size(); stream++) {
            int stride = body.streams().get(stream).stride();
            for (int at = 0; at + LINE <= Math.abs(stride) * iterations; at += LINE) {
                context.emitter().prefetch(new Address(stream, Integer.signum(stride) * (distance + at)));
            }
        }
    }
}
