package dev.weft.plugin.agent.runtime;

import java.time.Duration;

/** Keeps compiling to a small share of one core, after a first burst that lets a program reach full speed quickly. */
final class Budget {
    private static final Duration SHORTEST_BURST = Duration.ofSeconds(20);
    private static final int BURST_IN_LOADS = 10;
    private static final double SHARE = 0.02;

    private double burst = (double) SHORTEST_BURST.toNanos();
    private double balance = burst;
    private long lastUpdate;

    Budget(long now) {
        lastUpdate = now;
    }

    boolean allowsWork(long now) {
        balance = Math.min(burst, balance + SHARE * (double) (now - lastUpdate));
        lastUpdate = now;
        return balance > 0;
    }

    /** Loading Graal is free, but shows how slow the machine is. A slow one needs longer for as many methods. */
    void noteLoading(long nanoseconds) {
        burst = Math.max(burst, BURST_IN_LOADS * (double) nanoseconds);
        balance = burst;
    }

    void spend(long nanoseconds) {
        balance -= nanoseconds;
    }
}
