package dev.weft.plugin.agent.screen;

import dev.weft.plugin.agent.hotspot.Jvmci;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import jdk.vm.ci.hotspot.HotSpotResolvedJavaMethod;
import jdk.vm.ci.meta.ResolvedJavaMethod;

/**
 * Decides from bytecode and HotSpot's profile whether a hot method deserves a compilation. Three kinds do: a long loop of
 * arithmetic over arrays or buffers; straight-line code with many accesses to them; and code that is dense with look-ups
 * and XORs, as one block of a cipher is.
 */
public final class Screen {
    /** In bytes of bytecode. */
    public static final int LARGEST_METHOD = 8000;

    public static final int LARGEST_HELPER = 700;
    /** No method that is smaller than this, and has no loop, passes. */
    public static final int SMALLEST_BLOCK = 80;

    /** Below this, the call that replaces C2's inlined copy costs more than vectors save. */
    private static final int FEWEST_TRIPS = 12;

    /** A loop that does a whole group of elements in each trip gains sooner. */
    private static final int FEWEST_LARGE_TRIPS = 6;

    private static final int ACCESSES_OF_LARGE_BODY = 12;

    /** All code shares java.base's loops, so one program's profile of them must be far more convincing. */
    private static final int FEWEST_TRIPS_IN_CORE = 256;

    private static final int MOST_EXITS = 2;
    private static final int FEWEST_ITERATIONS = 1000;
    /** A loop must have run at least this share of the iterations of the method's busiest. */
    private static final double SMALLEST_SHARE = 0.05;

    private static final int STRAIGHT_ACCESSES = 24;
    private static final double MOST_STRAIGHT_TRIPS = 8.1;

    private static final int BLOCK_LOADS = 16;
    private static final int BLOCK_XORS = 12;

    public sealed interface Verdict {}

    /** Worth compiling. Those with the most work in one call or loop go first. */
    public record Candidate(double work) implements Verdict {}

    public record Rejected(int bci, Cause cause, String reason) implements Verdict {}

    public enum Cause {
        /** The code is not of Weft's kind at all, which is not worth a report. */
        NO_ARRAYS,
        /** What the code does, which will not change. */
        CODE,
        /** The loop has been short so far. */
        SHORT
    }

    private static final Verdict UNRELATED = new Rejected(0, Cause.NO_ARRAYS, "it has no hot loop over arrays");

    private Screen() {}

    public static Verdict examine(HotSpotResolvedJavaMethod method) {
        if (!method.hasBytecodes() || isHotSpotsOwn(method)) {
            return UNRELATED;
        }
        if (method.getCodeSize() > LARGEST_METHOD) {
            return new Rejected(0, Cause.CODE, tooLarge(method.getCodeSize()));
        }
        ProfiledCode code = new ProfiledCode(method);
        if (!code.profile().isMature()) {
            return UNRELATED;
        }
        Verdict byLoops = examineLoops(code);
        if (!(byLoops instanceof Candidate) && isTooSmallForBlock(method, code)) {
            return byLoops;
        }
        Census whole = new Census(code, code.reached());
        if (whole.usesVectorApi()) {
            return UNRELATED;
        }
        return isCipher(whole) || (!(byLoops instanceof Candidate) && isStraightLine(code))
                ? new Candidate(whole.loads() + whole.stores())
                : byLoops;
    }

    /** A verdict on each loop of a method that has never run. */
    public static List<Verdict> examineCold(HotSpotResolvedJavaMethod method) {
        ProfiledCode code = new ProfiledCode(method);
        return code.loops().stream()
                .map(loop -> examineBody(loop, new Census(code, code.reached(loop))))
                .toList();
    }

    /** Whether a method is in java.base. */
    public static boolean isCore(ResolvedJavaMethod method) {
        return Jvmci.holder(method).getModule().equals(Object.class.getModule());
    }

    public static String tooLarge(int codeSize) {
        return "the method has " + codeSize + " bytes of bytecode, and the limit is " + LARGEST_METHOD;
    }

    /** Whether a method, looping or not, looks like one block of a cipher, or like straight-line code over arrays. */
    public static boolean isBlock(HotSpotResolvedJavaMethod method) {
        if (!method.hasBytecodes() || method.isIntrinsicCandidate()) {
            return false;
        }
        ProfiledCode code = new ProfiledCode(method);
        return !isTooSmallForBlock(method, code)
                && (isCipher(new Census(code, code.reached())) || isStraightLine(code));
    }

    private static boolean isTooSmallForBlock(ResolvedJavaMethod method, ProfiledCode code) {
        return method.getCodeSize() < SMALLEST_BLOCK && code.loops().isEmpty();
    }

    /** Whether a usual call does many accesses, and runs no loop for more than a few trips. */
    private static boolean isStraightLine(ProfiledCode code) {
        double repeats = 1;
        for (BytecodeLoop loop : code.loops()) {
            ProfiledCode.Trips trips = code.trips(loop);
            if (trips.average() > MOST_STRAIGHT_TRIPS
                    || trips.exits() != 1
                    || !code.profile().isMature()) {
                return false;
            }
            repeats *= Math.max(1, trips.average());
        }
        Census census = new Census(code, code.usual());
        return census.obstacle().isEmpty()
                && !census.callsLargeHelper()
                && census.loads() > 1
                && repeats * (census.loads() + census.stores()) >= STRAIGHT_ACCESSES
                && !isCore(code.method());
    }

    private static boolean isCipher(Census census) {
        return census.obstacle().isEmpty() && census.loads() >= BLOCK_LOADS && census.xors() >= BLOCK_XORS;
    }

    /** Intrinsics, and methods whose inlining or frames HotSpot depends on. */
    private static boolean isHotSpotsOwn(HotSpotResolvedJavaMethod method) {
        return method.isIntrinsicCandidate()
                || method.isForceInline()
                || method.isCallerSensitive()
                || method.isScoped()
                || method.hasReservedStackAccess();
    }

    private static Verdict examineLoops(ProfiledCode code) {
        List<BytecodeLoop> loops = new ArrayList<>(code.loops());
        loops.sort(Comparator.comparingLong(loop -> -code.trips(loop).iterations()));
        Verdict busiest = UNRELATED;
        for (BytecodeLoop loop : loops) {
            ProfiledCode.Trips trips = code.trips(loop);
            if (trips.iterations()
                    < Math.max(
                            FEWEST_ITERATIONS,
                            SMALLEST_SHARE * code.trips(loops.getFirst()).iterations())) {
                break;
            }
            Verdict verdict = examineLoop(code, loop, trips);
            if (verdict instanceof Candidate) {
                return verdict;
            }
            busiest = isUnrelated(busiest) ? verdict : busiest;
        }
        return busiest;
    }

    private static boolean isUnrelated(Verdict verdict) {
        return verdict instanceof Rejected rejected && rejected.cause() == Cause.NO_ARRAYS;
    }

    private static Verdict examineLoop(ProfiledCode code, BytecodeLoop loop, ProfiledCode.Trips trips) {
        Census census = new Census(code, code.reached(loop));
        Verdict verdict = examineBody(loop, census);
        if (!(verdict instanceof Candidate(double work))) {
            return verdict;
        }
        if (trips.exits() > (census.stores() == 0 ? 1 : MOST_EXITS)) {
            return new Rejected(loop.firstBci(), Cause.CODE, "the loop may end at any element, as a search does");
        }
        int fewestTrips = work >= ACCESSES_OF_LARGE_BODY ? FEWEST_LARGE_TRIPS : FEWEST_TRIPS;
        if (trips.average() < (isCore(code.method()) ? FEWEST_TRIPS_IN_CORE : fewestTrips)) {
            String reason = "the loop runs only " + Math.round(trips.average()) + " times on average";
            // A second look costs recompilations, so only what looks like a kernel gets one.
            boolean isKernel = trips.exits() == 1 && trips.average() >= 2 && census.loads() + census.stores() > 1;
            return new Rejected(loop.firstBci(), isKernel ? Cause.SHORT : Cause.CODE, reason);
        }
        return new Candidate(work * trips.average());
    }

    private static Verdict examineBody(BytecodeLoop loop, Census census) {
        if (!census.hasOwnAccess()) {
            return new Rejected(loop.firstBci(), Cause.NO_ARRAYS, "the loop uses no primitive array or buffer");
        }
        if (census.obstacle().isPresent()) {
            return new Rejected(
                    loop.firstBci(), Cause.CODE, "the loop " + census.obstacle().get());
        }
        if (census.isFill()) {
            return new Rejected(loop.firstBci(), Cause.NO_ARRAYS, "the loop only fills an array, which C2 does well");
        }
        return new Candidate(census.loads() + census.stores());
    }
}
