package dev.weft.plugin.agent.bridge;

import java.util.OptionalLong;
import jdk.internal.misc.Unsafe;

/**
 * Lets a test see that kernels really run. Installed code alone shows little: if an entry check always failed, the
 * original loop would still give the right results. Until the count is first read, no code is added for it.
 */
public final class IterationCounter {
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();

    private static long address;

    private IterationCounter() {}

    /** The iterations run by kernels that were compiled after the first call. Threads may lose each other's counts. */
    public static synchronized long read() {
        if (address == 0) {
            address = UNSAFE.allocateMemory(Long.BYTES);
            UNSAFE.putLong(address, 0);
        }
        return UNSAFE.getLong(address);
    }

    /** The native {@code long} to which a kernel adds its iterations, if anybody reads it. */
    public static synchronized OptionalLong address() {
        return address == 0 ? OptionalLong.empty() : OptionalLong.of(address);
    }
}
