package dev.weft.plugin.agent.runtime;

import dev.weft.plugin.agent.time.Cores;
import dev.weft.plugin.agent.time.Usage;
import java.util.List;

/**
 * When compiling pays. Nobody knows how long the program will go on, so Weft acts once the time that it could have
 * saved so far exceeds the price of acting. A program that ends right then loses a bounded part of its time.
 */
final class Economy {
    /** The part of a candidate's time that compiling is expected to save. */
    private static final double SAVING = 0.75;
    /** However long a program runs, Graal is not worth its memory for less. */
    private static final double LEAST_SHARE_TO_LOAD = 0.03;

    private static final double WEIGHT_OF_LATEST = 0.25;

    /** In seconds of CPU time, with what C1 spends on the compiler. These first guesses are from a Zen 3. */
    private double loading = 3;

    private double compiling = 0.3;

    /** @param candidates the methods that are waiting and still running, the next to be compiled first */
    boolean justifies(List<Usage> candidates, boolean isLoaded, Cores.Load load) {
        double price = price(load);
        double seconds = 0;
        double share = 0;
        for (Usage candidate : candidates) {
            seconds += candidate.unshared() * candidate.seconds();
            share += candidate.unshared() * candidate.share();
        }
        return SAVING * candidates.getFirst().seconds() >= price * compiling
                && (isLoaded || (SAVING * seconds >= price * loading && share >= LEAST_SHARE_TO_LOAD));
    }

    /** Of a second of compiling, in seconds that could have been saved. */
    private static double price(Cores.Load load) {
        return switch (load) {
            case SPARE -> 0.04; // It still disturbs the caches and the collector.
            case SHARED -> 0.6; // The other processes give up most of the time.
            case FULL -> 2.25; // With the late start, this bounds the loss to about a fifth.
        };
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
