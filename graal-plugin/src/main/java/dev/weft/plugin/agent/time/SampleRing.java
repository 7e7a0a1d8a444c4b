package dev.weft.plugin.agent.time;

import dev.weft.plugin.agent.hotspot.NativeCode;
import jdk.internal.misc.Unsafe;

/** A signal whose handler notes which instruction it interrupted, and does nothing else. */
final class SampleRing {
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();
    private static final int CAPACITY = 1024;

    /**
     * Two threads that run it at once may lose a sample.
     *
     * <pre>
     * ring.addresses[ring.count &amp; 1023] = context.pc; ring.count++
     *
     * mov rax, [data]; mov ecx, [rax]; lea esi, [rcx+1]; and ecx, 1023; mov rdx, [rdx+168];
     *     mov [rax+8*rcx+8], rdx; mov [rax], esi; ret
     * ldr x3, data; ldr w4, [x3]; add w5, w4, #1; and w4, w4, #1023; ldr x2, [x2, #440];
     *     add x4, x3, x4, lsl #3; str x2, [x4, #8]; str w5, [x3]; ret; nop
     * </pre>
     */
    private static final NativeCode.Routine HANDLER = new NativeCode.Routine(
            "488b051a000000 8b08 8d7101 81e1ff030000 488b92a8000000 488954c808 8930 c3",
            "43010058 640040b9 85040011 84240012 42dc40f9 640c048b 820400f9 650000b9 c0035fd6 1f2003d5");

    /** Real-time signals, clear of the first, which libraries like, and of the last, which the JDK uses. */
    private static final int FIRST_SIGNAL = 44;

    private static final int LAST_SIGNAL = 56;

    private static final int SIGACTION_SIZE = 152;
    private static final int SA_FLAGS = 136;
    private static final int SA_SIGINFO = 4;
    private static final int SA_ONSTACK = 0x08000000;
    private static final int SA_RESTART = 0x10000000;

    private final long ring = zeroed(Long.BYTES * (1 + CAPACITY));
    private final int signal;
    private int drained;

    SampleRing(NativeCode natives) {
        long action = zeroed(SIGACTION_SIZE);
        signal = unusedSignal(natives, action);
        UNSAFE.putLong(action, natives.install("weft_sample", HANDLER, ring));
        // Other signals wait, so that no profiler finds a thread in the handler.
        UNSAFE.putLong(action + Long.BYTES, -1);
        UNSAFE.putInt(action + SA_FLAGS, SA_SIGINFO | SA_ONSTACK | SA_RESTART);
        int status = natives.call("sigaction", signal, action, 0);
        UNSAFE.freeMemory(action);
        if (status != 0) {
            throw new UnsupportedOperationException("this system refuses a handler for signal " + signal);
        }
    }

    private static int unusedSignal(NativeCode natives, long action) {
        for (int signal = LAST_SIGNAL; signal >= FIRST_SIGNAL; signal--) {
            if (natives.call("sigaction", signal, 0, action) == 0 && UNSAFE.getLong(action) == 0) {
                return signal;
            }
        }
        throw new UnsupportedOperationException("no real-time signal is free for measuring");
    }

    static long zeroed(int size) {
        long address = UNSAFE.allocateMemory(size);
        UNSAFE.setMemory(address, size, (byte) 0);
        return address;
    }

    int signal() {
        return signal;
    }

    /** The samples since the last call, or an even selection of at most {@code most} of them. */
    Samples drain(int most, double secondsPerSignal) {
        int count = UNSAFE.getIntVolatile(null, ring);
        int fresh = Math.max(0, count - drained);
        drained = count;
        int kept = Math.min(fresh, CAPACITY);
        long[] addresses = new long[Math.min(kept, most)];
        for (int i = 0; i < addresses.length; i++) {
            int index = (count - 1 - i * kept / addresses.length) & (CAPACITY - 1);
            addresses[i] = UNSAFE.getLong(ring + Long.BYTES * (1L + index));
        }
        return new Samples(addresses, fresh * secondsPerSignal);
    }
}
