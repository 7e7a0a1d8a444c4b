package dev.weft.plugin.agent.runtime;

import dev.weft.plugin.agent.time.Usage;
import java.util.List;

/**
 * When compiling pays. Nobody knows how long the program will go on, so Weft acts once the time that it could have
 * saved so far exceeds the price of acting. A program that ends right then loses a bounded part of its time.
 */
final class Economy {
    /** The part of a candidate's time that compiling is expected to save. */
    private static final double SAVING = 0.75;
    /** The price of a second of compiling that would have gone to the program. It bounds the loss to about a sixth. */
    private static final double PRICE = 3;
    /** On a spare core, compiling still disturbs the caches and the collector. */
    private static final double SPARE_PRICE = 0.04;
    /** However long a program runs, Graal is not worth its memory for less. */
    private static final double LEAST_SHARE_TO_LOAD = 0.03;

    private static final double WEIGHT_OF_LATEST = 0.25;

    /** In seconds of CPU time, with what C1 spends on the compiler. These first guesses are from a Zen 3. */
    private double loading = 3;

    private double compiling = 0.3;

    /** @param candidates the methods that are waiting and still running, the next to be compiled first */
    boolean justifies(List<Usage> candidates, boolean isLoaded, boolean hasSpareCore) {
        double price = hasSpareCore ? SPARE_PRICE : PRICE;
        double seconds = 0;
        double share = 0;
        for (Usage candidate : candidates) {
            seconds += candidate.seconds();
            share += candidate.share();
        }
        return SAVING * candidates.getFirst().seconds() >= price * compiling
                && (isLoaded || (SAVING * seconds >= price * loading && share >= LEAST_SHARE_TO_LOAD));
    }

    /** Learns from a compilation how fast this machine is, and how large this program's methods are. */
    void note(double seconds, boolean wasLoaded) {
        if (wasLoaded) {
            compiling += WEIGHT_OF_LATEST * (seconds - compiling);
        } else {
            loading = Math.max(loading, seconds);
        }
    }
}
