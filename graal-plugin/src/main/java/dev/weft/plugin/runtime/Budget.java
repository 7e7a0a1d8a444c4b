package dev.weft.plugin.runtime;

import java.time.Duration;

/** Keeps compiling to a small share of one core, after a first burst that lets a program reach full speed quickly. */
final class Budget {
    static final Duration BURST = Duration.ofSeconds(20);
    static final double SHARE = 0.02;

    private double balance = (double) BURST.toNanos();
    private long lastUpdate;

    Budget(long now) {
        lastUpdate = now;
    }

    boolean allowsWork(long now) {
        balance = Math.min((double) BURST.toNanos(), balance + SHARE * (double) (now - lastUpdate));
        lastUpdate = now;
        return balance > 0;
    }

    void spend(long nanoseconds) {
        balance -= nanoseconds;
    }
}
