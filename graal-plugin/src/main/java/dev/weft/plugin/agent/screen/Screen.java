package dev.weft.plugin.agent.screen;

import dev.weft.plugin.agent.hotspot.Jvmci;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import jdk.vm.ci.hotspot.HotSpotResolvedJavaMethod;
import jdk.vm.ci.meta.ResolvedJavaMethod;

/**
 * Nominates, from bytecode and HotSpot's profile, the hot methods that do a good deal of arithmetic on arrays, buffers or
 * strings, in a loop or in one call. Whether that can be vectorized is for the compiler to say.
 */
public final class Screen {
    /** In bytes of bytecode. */
    public static final int LARGEST_METHOD = 8000;

    public static final int LARGEST_HELPER = 700;
    /** No method that is smaller than this, and has no loop, passes. */
    public static final int SMALLEST_BLOCK = 80;

    /** Below this, the call that replaces C2's inlined copy costs more than vectors save. */
    private static final int FEWEST_TRIPS = 12;

    /** A loop that does a block or an inner loop in each trip is judged by the accesses of a whole run. */
    private static final int FEWEST_ACCESSES = 48;

    /** All code shares java.base's loops, so one program's profile of them must be far more convincing. */
    private static final int FEWEST_TRIPS_IN_CORE = 256;

    private static final int FEWEST_ITERATIONS = 1000;
    /** A loop must have run at least this share of the iterations of the method's busiest. */
    private static final double SMALLEST_SHARE = 0.05;

    static final int BLOCK_ACCESSES = 24;
    private static final double MOST_STRAIGHT_TRIPS = 8.1;

    /** Code that is written out at this length is a block even if it goes round for some rounds. */
    private static final int DENSE_LOADS = 16;

    private static final int DENSE_OPERATIONS = 48;
    private static final double MOST_ROUNDS = 128.5;

    /** So much arithmetic in a call needs hardly any accesses. */
    private static final int HEAVY_OPERATIONS = 256;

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
        if (!code.isProfiled()) {
            return UNRELATED;
        }
        Verdict byLoops = examineLoops(code);
        if (!(byLoops instanceof Candidate) && isTooSmallForBlock(method, code)) {
            return byLoops;
        }
        Census whole = Census.ofCall(code);
        if (whole.usesVectorApi()) {
            return UNRELATED;
        }
        return !(byLoops instanceof Candidate) && (isBlock(code, whole) || isHeavy(code, whole))
                ? new Candidate(whole.accesses())
                : byLoops;
    }

    /** A verdict on each loop of a method that has never run. */
    public static List<Verdict> examineCold(HotSpotResolvedJavaMethod method) {
        ProfiledCode code = new ProfiledCode(method);
        return code.loops().stream()
                .map(loop -> examineBody(loop, Census.ofTrip(code, loop)))
                .toList();
    }

    /** Whether a method is in java.base. */
    public static boolean isCore(ResolvedJavaMethod method) {
        return Jvmci.holder(method).getModule().equals(Object.class.getModule());
    }

    public static String tooLarge(int codeSize) {
        return "the method has " + codeSize + " bytes of bytecode, and the limit is " + LARGEST_METHOD;
    }

    /** Whether a method, looping or not, does a small, fixed amount of work on arrays, in code that is written out at length. */
    public static boolean isBlock(HotSpotResolvedJavaMethod method) {
        if (!method.hasBytecodes() || method.isIntrinsicCandidate()) {
            return false;
        }
        ProfiledCode code = new ProfiledCode(method);
        return !isTooSmallForBlock(method, code) && isBlock(code, Census.ofCall(code));
    }

    /** Whether a method is a block of the heavier kind, as a cipher's is. */
    public static boolean isDense(HotSpotResolvedJavaMethod method) {
        if (!method.hasBytecodes() || method.isIntrinsicCandidate()) {
            return false;
        }
        ProfiledCode code = new ProfiledCode(method);
        if (isTooSmallForBlock(method, code)) {
            return false;
        }
        Census call = Census.ofCall(code);
        return call.obstacle().isEmpty() && isDense(code, call);
    }

    private static boolean isTooSmallForBlock(ResolvedJavaMethod method, ProfiledCode code) {
        return method.getCodeSize() < SMALLEST_BLOCK && code.loops().isEmpty();
    }

    private static boolean isBlock(ProfiledCode code, Census call) {
        return call.obstacle().isEmpty() && (isDense(code, call) || isStraightLine(code, call));
    }

    private static boolean isStraightLine(ProfiledCode code, Census call) {
        return call.accesses() >= BLOCK_ACCESSES
                && call.loads().places() > 1
                && !call.callsLargeHelper()
                && code.loops().stream().allMatch(loop -> code.isRegular(loop, MOST_STRAIGHT_TRIPS))
                && !isCore(code.method());
    }

    private static boolean isDense(ProfiledCode code, Census call) {
        return call.loads().places() >= DENSE_LOADS
                && call.operations().places() >= DENSE_OPERATIONS
                && code.loops().stream().allMatch(loop -> code.trips(loop).average() <= MOST_ROUNDS);
    }

    private static boolean isHeavy(ProfiledCode code, Census call) {
        return call.obstacle().isEmpty()
                && call.operations().times() >= HEAVY_OPERATIONS
                && call.accesses() >= 2
                && code.loops().stream().allMatch(loop -> code.isRegular(loop, MOST_ROUNDS))
                && !isCore(code.method());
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
            long most = code.trips(loops.getFirst()).iterations();
            // A loop that only computes, such as one over the bits of a block, gets its data from a loop around it.
            boolean feedsBusiest =
                    isUnrelated(busiest) && loop.contains(loops.getFirst().firstBci());
            if (most < FEWEST_ITERATIONS || (trips.iterations() < SMALLEST_SHARE * most && !feedsBusiest)) {
                continue;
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
        Census census = Census.ofTrip(code, loop);
        Verdict verdict = examineBody(loop, census);
        if (!(verdict instanceof Candidate(double work))) {
            return verdict;
        }
        boolean isLongEnough = isCore(code.method())
                ? trips.average() >= FEWEST_TRIPS_IN_CORE
                : trips.average() >= FEWEST_TRIPS
                        || (trips.average() >= 2 && trips.average() * work >= FEWEST_ACCESSES);
        // A few long messages may take most of the time, and hardly show in the mean of many short ones.
        if (!isLongEnough && (isCore(code.method()) || !census.feedsBlocks())) {
            String reason = "the loop runs only " + Math.round(trips.average()) + " times on average";
            // A second look costs recompilations, so only what looks like a kernel gets one.
            boolean isKernel = trips.exits() == 1 && trips.average() >= 2 && work > 1;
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
        return new Candidate(census.accesses());
    }
}
