package dev.weft.plugin.agent.time;

import dev.weft.plugin.agent.hotspot.HotSpot;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import jdk.internal.misc.Unsafe;

/**
 * Notes where each of the program's threads is, once for every 10 ms of CPU time that it uses. A stack trace would not
 * do: it is taken at a safepoint, and the loops that matter here often have none.
 *
 * <p>Each thread has a timer on its own CPU clock. A thread that waits is therefore never signalled, as it might be by
 * a timer for the whole process.
 */
public final class Sampler {
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();
    /** The tick of the slowest kernels, which look at CPU timers no more often. */
    private static final int INTERVAL_NANOS = 10_000_000;

    private static final int MOST_SAMPLES_AT_ONCE = 32;
    /** Timers count against a limit that all of a user's processes share. */
    private static final int MOST_TIMERS = 2048;

    private static final int SIGEV_SIGNO = 8;
    private static final int SIGEV_NOTIFY = 12;
    private static final int SIGEV_TID = 16;
    private static final int SIGEV_THREAD_ID = 4;
    private static final int THREAD_CPU_CLOCK = 6;
    private static final int INTERVAL_NSEC = 8;
    private static final int VALUE_NSEC = 24;

    private final HotSpot vm;
    private final SampleRing ring;
    private final long sigevent = SampleRing.zeroed(64);
    private final long itimerspec = SampleRing.zeroed(32);
    private final long timerId = SampleRing.zeroed(Long.BYTES);
    private final SplittableRandom phases = new SplittableRandom(0);
    /** By the thread's id, so that no thread is kept alive. */
    private final Map<Long, Long> timers = new HashMap<>();

    /** Throws {@link UnsupportedOperationException} if this system has no such timers. */
    public Sampler(HotSpot vm) {
        this.vm = vm;
        ring = new SampleRing(vm.natives());
        UNSAFE.putInt(sigevent + SIGEV_SIGNO, ring.signal());
        UNSAFE.putInt(sigevent + SIGEV_NOTIFY, SIGEV_THREAD_ID);
        UNSAFE.putLong(itimerspec + INTERVAL_NSEC, INTERVAL_NANOS);
        if (!createTimer(Thread.currentThread())) {
            throw new UnsupportedOperationException("this system refuses a timer on a thread's CPU clock");
        }
        delete(UNSAFE.getLong(timerId));
    }

    /** Samples all Java threads but the caller, and says whether one of them is new. */
    public boolean followThreads() {
        ThreadGroup all = Thread.currentThread().getThreadGroup();
        while (all.getParent() != null) {
            all = all.getParent();
        }
        Thread[] threads = new Thread[Math.min(MOST_TIMERS, 2 * timers.size() + 64)];
        Set<Long> ended = new HashSet<>(timers.keySet());
        boolean foundNew = false;
        for (int i = all.enumerate(threads) - 1; i >= 0; i--) {
            Thread thread = threads[i];
            if (!ended.remove(thread.threadId()) && thread != Thread.currentThread() && createTimer(thread)) {
                long timer = UNSAFE.getLong(timerId);
                timers.put(thread.threadId(), timer);
                // With a whole interval to go, a thread that ends soon would never be seen.
                UNSAFE.putLong(itimerspec + VALUE_NSEC, phases.nextInt(1, INTERVAL_NANOS));
                vm.natives().call("timer_settime", timer, 0, itimerspec);
                foundNew = true;
            }
        }
        ended.stream().map(timers::remove).forEach(this::delete);
        return foundNew;
    }

    public boolean isRunning() {
        return !timers.isEmpty();
    }

    public void stop() {
        timers.values().forEach(this::delete);
        timers.clear();
    }

    /** What was noted since the last call. */
    public Samples drain() {
        return ring.drain(MOST_SAMPLES_AT_ONCE, INTERVAL_NANOS / 1e9);
    }

    /** The kernel refuses an id that is not of a thread of this process. */
    private boolean createTimer(Thread thread) {
        int id = vm.threads().kernelId(thread);
        UNSAFE.putInt(sigevent + SIGEV_TID, id);
        return id > 0 && vm.natives().call("timer_create", (~id << 3) | THREAD_CPU_CLOCK, sigevent, timerId) == 0;
    }

    private void delete(long timer) {
        vm.natives().call("timer_delete", timer, 0, 0);
    }
}
