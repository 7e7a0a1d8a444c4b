package dev.weft.plugin.agent.loading;

import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/**
 * Ends a compilation when the program needs the memory. A compiler that is at work cannot be collected, so the guard
 * holds a reserve that can. The collector frees that in place of throwing an OutOfMemoryError, and the program lives on
 * it until the compiler has noticed and let go.
 */
final class MemoryGuard {
    /** A program takes longer to fill this much than the compiler takes between two checks. */
    private static final long FAR_FROM_FULL = 256 << 20;

    private static final int LARGEST_RESERVE = 32 << 20;
    /** So large that G1 never copies it. */
    private static final int PIECE = (4 << 20) - 64;

    private static final long LEAST_AFTER_COLLECTION = 12 << 20;
    private static final long LEAST_FOR_CLASSES = 16 << 20;
    private static final long NANOS_BETWEEN_CHECKS = 1_000_000;

    /** Graal may wrap or swallow this, so {@link #hasGivenWay} is what counts. */
    private static final class Shortage extends RuntimeException {
        Shortage() {
            super("the program needs the memory", null, false, false);
        }
    }

    private @Nullable SoftReference<byte[][]> reserve;
    /** The last compilation's, which can be used again until it is collected. */
    private WeakReference<byte @Nullable [][]> spare = new WeakReference<>(null);

    private WeakReference<Object> uncollected = new WeakReference<>(new Object());
    private boolean isOnDuty;
    private boolean hasGivenWay;
    private long lastCheck;

    void begin() {
        isOnDuty = true;
        hasGivenWay = false;
        uncollected = new WeakReference<>(new Object());
    }

    void end() {
        isOnDuty = false;
        if (reserve != null) {
            spare = new WeakReference<>(reserve.get());
            reserve = null;
        }
    }

    /** The room in the heap, with what only the guard's own garbage takes. */
    long room() {
        byte[][] pieces = spare.get();
        return Room.inHeap() + (pieces == null ? 0 : (long) PIECE * pieces.length);
    }

    boolean hasGivenWay() {
        return hasGivenWay;
    }

    /** Throws if the compilation must end. The compiler calls this often. */
    void check() {
        if (!isOnDuty) {
            return;
        }
        long now = System.nanoTime();
        if (now - lastCheck > NANOS_BETWEEN_CHECKS) {
            lastCheck = now;
            hasGivenWay |= isShort();
        }
        if (hasGivenWay) {
            throw new Shortage();
        }
    }

    private boolean isShort() {
        if (reserve == null && Room.inHeap() < FAR_FROM_FULL) {
            byte[][] pieces = spare.get();
            int size = Math.clamp(Room.inHeap() - Room.FOR_GRAAL, 0, LARGEST_RESERVE);
            reserve = new SoftReference<>(pieces == null ? new byte[size / PIECE][PIECE] : pieces);
        }
        return (reserve != null && reserve.get() == null) || isFilling() || Room.forClasses() < LEAST_FOR_CLASSES;
    }

    /** Whether a collection has just left little room. This warns sooner than the loss of the reserve does. */
    private boolean isFilling() {
        if (!uncollected.refersTo(null)) {
            return false;
        }
        uncollected = new WeakReference<>(new Object());
        return Room.inHeap() < LEAST_AFTER_COLLECTION;
    }
}
