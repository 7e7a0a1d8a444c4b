package dev.weft.plugin.agent.runtime;

import dev.weft.plugin.agent.hotspot.Nmethod;
import java.util.function.Function;

/**
 * Tells whether a piece of code refers to a method. Reading what it refers to takes two system calls, and every takeover
 * asks about all the code there is, so a one-word Bloom filter for each piece answers most of the questions.
 */
final class Mentions {
    private static final int SLOTS = 1 << 14;
    private static final long MIXER = 0x9e3779b97f4a7c15L;

    private final Function<Nmethod, long[]> metadata;
    private final int[] ids = new int[SLOTS];
    private final long[] filters = new long[SLOTS];

    /** @param metadata reads the addresses that a piece of code refers to */
    Mentions(Function<Nmethod, long[]> metadata) {
        this.metadata = metadata;
    }

    boolean has(Nmethod code, long method) {
        int slot = code.id() % SLOTS;
        if (ids[slot] == code.id() && (filters[slot] & bits(method)) != bits(method)) {
            return false;
        }
        long filter = 0;
        boolean isThere = false;
        for (long address : metadata.apply(code)) {
            filter |= bits(address);
            isThere |= address == method;
        }
        // A read that failed gives zeros. It must not hide the code from later questions.
        ids[slot] = filter == bits(0) ? 0 : code.id();
        filters[slot] = filter;
        return isThere;
    }

    private static long bits(long address) {
        long hash = address * MIXER;
        return 1L << (hash >>> 58) | 1L << (hash >>> 52);
    }
}
