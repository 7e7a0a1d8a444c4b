package dev.weft.plugin.agent.time;

/** The CPU time that one method uses. All ages are in the program's CPU time, so nothing fades while that is idle. */
public final class Usage {
    /** In this many seconds, a sample loses all but 1/e of its weight in the share. */
    private static final double MEMORY = 4;

    private static final double STILL_RUNNING = 1;

    private double seconds;
    private double borrowedSeconds;
    private double recentOwn;
    private double recentProgram;
    private double sinceSeen = Double.POSITIVE_INFINITY;

    /**
     * Notes a stretch of the program's time, and the method's part of it.
     *
     * @param borrowed more of its time, which another method is credited with too
     */
    public void add(double alone, double borrowed, double program) {
        double own = alone + borrowed;
        borrowedSeconds += borrowed;
        double kept = Math.exp(-program / MEMORY);
        seconds += own;
        recentOwn = kept * recentOwn + own;
        recentProgram = kept * recentProgram + program;
        sinceSeen = own > 0 ? 0 : sinceSeen + program;
    }

    /** The time used since the last {@link #settle}. */
    public double seconds() {
        return seconds;
    }

    /** The part of that time which is credited to no other method. */
    public double unshared() {
        return seconds == 0 ? 1 : 1 - borrowedSeconds / seconds;
    }

    public void settle() {
        borrowedSeconds = 0;
        seconds = 0;
    }

    /** Starts again from nothing, when its time may have gone elsewhere. The share recovers within a second or two. */
    public void forget() {
        settle();
        recentOwn = 0;
        recentProgram = Math.min(recentProgram, STILL_RUNNING / 2);
    }

    /** Its part of the program's time of late. */
    public double share() {
        return recentProgram == 0 ? 0 : recentOwn / recentProgram;
    }

    /** How much of the program's time the share is taken from. */
    public double evidence() {
        return recentProgram;
    }

    /** False for set-up code that has ended, however long it took. */
    public boolean isCurrent() {
        return sinceSeen < STILL_RUNNING;
    }
}
