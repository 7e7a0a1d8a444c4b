package dev.weft.plugin.agent.runtime;

import dev.weft.plugin.agent.time.Usage;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Finds out whether a method is still hot though its loops with kernels no longer run. No trial would then end, and
 * all its time would be in Graal's scalar code, compiled for other data.
 */
final class Desertion {
    private static final double ENOUGH_EVIDENCE = 0.3;
    private static final double HOT_SHARE = 0.03;
    private static final long LONGEST_LOOK = 3_000_000_000L;
    private static final long REST = 20_000_000_000L;

    private @Nullable Usage look;
    private long due = System.nanoTime();

    /** Where the method's samples should go, while any are wanted. */
    Optional<Usage> usage() {
        return Optional.ofNullable(look);
    }

    /** Starts or ends a look, and says whether that has shown the method to be hot. */
    boolean isShown(long now, boolean loopIsSilent) {
        if (!loopIsSilent) {
            look = null;
        } else if (look == null && now - due >= 0) {
            look = new Usage();
            due = now + LONGEST_LOOK;
        } else if (look != null && (look.evidence() >= ENOUGH_EVIDENCE || now - due >= 0)) {
            boolean isHot = look.evidence() >= ENOUGH_EVIDENCE && look.share() >= HOT_SHARE;
            look = null;
            due = now + REST;
            return isHot;
        }
        return false;
    }
}
