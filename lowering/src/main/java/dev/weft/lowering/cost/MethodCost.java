package dev.weft.lowering.cost;

import dev.weft.lowering.plan.Plan;

/**
 * Whether a method should leave C2. Its kernels gain, but the rest of it runs as Graal's scalar code, which is slower,
 * and its callers can no longer inline it. The front end adds the method's parts, each with how often one call runs it.
 */
public final class MethodCost {
    /** Graal's time for a scalar loop that C2 would vectorize, over C2's. */
    private static final double LOST_VECTORS_SLOWDOWN = 4;

    /** The same outside loops, where C2 only merges more bounds checks. */
    private static final double STRAIGHT_SLOWDOWN = 1.15;

    private static final double CALL_CYCLES = 6;

    /** A core overlaps the latencies of several operations. */
    private static final double OVERLAP = 3;

    /** The front end's latencies are worst cases, and those of rare slow paths would swamp the rest. */
    private static final int LONGEST_LATENCY = 32;

    private static final double CLEAR_GAIN = 1.15;

    /** Fewer multiply-adds in one call do not make up for the call. */
    private static final double FEWEST_FUSIONS = 4;

    /** With more other work for each, multiply-adds are not what the method is about. */
    private static final double MOST_CYCLES_PER_FUSION = 16;

    /** An accumulator from the other pipe is 5 cycles late, and registers chosen at random make half of them so. */
    private static final double UNBALANCED_LINK_LATENCY = 2.5;

    /** What a piece of scalar code is, as far as that decides how the two compilers compare on it. */
    public enum Scalar {
        GENERAL,
        /** Graal's code for this is as good as C2's. */
        FLOAT_ARITHMETIC,
        /** In an inner loop that is over before C2's unrolled code gets going, such as one at an image's border. */
        SHORT_INNER_LOOP,
        /** In a loop that C2 might vectorize. */
        STOCK_VECTORIZES
    }

    private double stock;
    private double weft;
    private double withoutKernels;
    private double calls;

    /** What the loops without kernels lose against C2's. */
    private double scalarLoss;

    /** The part of {@code weft} that charges arithmetic on floats for the slowness of Graal's loops around it. */
    private double floatSurcharge;

    public void addKernel(Plan.Estimate estimate, double runs) {
        stock += runs * estimate.stockCycles();
        weft += runs * estimate.weftCycles();
        withoutKernels += runs * estimate.scalarCycles();
    }

    /**
     * Loads that need a recent store of another size, where a kernel meets scalar code. Behind many entry checks, no store
     * is recent.
     */
    public void addStalls(Plan plan, double before, double after) {
        boolean isHidden = KernelCost.entryCycles(plan.entry()) > Timings.FAILED_FORWARDING;
        weft += ((isHidden ? 0 : before) + after) * Timings.FAILED_FORWARDING;
    }

    /** What it calls is the same code under either compiler. */
    public void addCall(double runs) {
        stock += runs * CALL_CYCLES;
        weft += runs * CALL_CYCLES;
        withoutKernels += runs * CALL_CYCLES;
        calls += runs;
    }

    public void addOperation(Scalar kind, int latency, double runs) {
        double cycles = runs * Math.min(latency, LONGEST_LATENCY) / OVERLAP;
        double slowed = kind == Scalar.SHORT_INNER_LOOP ? cycles : cycles * Timings.GRAAL_SLOWDOWN;
        weft += slowed;
        withoutKernels += slowed;
        double underC2 = kind == Scalar.STOCK_VECTORIZES ? slowed / LOST_VECTORS_SLOWDOWN : cycles;
        stock += underC2;
        scalarLoss += slowed - underC2;
        floatSurcharge += kind == Scalar.FLOAT_ARITHMETIC ? slowed - cycles : 0;
    }

    /**
     * Outside every loop, C2 has nothing to unroll and no check to hoist, so the two compilers are close. Nor does an
     * operation there wait for its own last result.
     */
    public void addOperationOutsideLoops(int latency, double runs) {
        double cycles = runs * Math.min(latency, OVERLAP) / OVERLAP;
        stock += cycles;
        weft += cycles * STRAIGHT_SLOWDOWN;
        withoutKernels += cycles * STRAIGHT_SLOWDOWN;
    }

    /** The time of Graal's code with its kernels skipped, over that of C2's. */
    public double scalarHandicap() {
        return Math.max(1, (CALL_CYCLES + withoutKernels) / Math.max(1, stock));
    }

    /** Whether a good part of the method's time may be in other methods, of which the model knows nothing. */
    public boolean makesCalls() {
        return calls >= 0.5;
    }

    /** Whether to save so many calls of kernels is worth having Graal's code around them. */
    public boolean repaysInlining(double savedCalls) {
        return savedCalls * CALL_CYCLES > scalarLoss;
    }

    public boolean favoursKernels() {
        return stock > CLEAR_GAIN * (CALL_CYCLES + weft);
    }

    /** For a core that wants its chains balanced, given how many multiply-adds in one call continue a chain. */
    public boolean favoursBalancing(double links) {
        double waiting = links * UNBALANCED_LINK_LATENCY / OVERLAP;
        return links > 0 && stock + waiting > CLEAR_GAIN * (CALL_CYCLES + weft - floatSurcharge);
    }

    /**
     * The user asked for fusion by name, so it needs to show no gain: only that the method is rich in multiply-adds, and
     * loses none of C2's vector code.
     */
    public boolean favoursFusion(double fusions) {
        return fusions >= FEWEST_FUSIONS
                && stock <= MOST_CYCLES_PER_FUSION * fusions
                && weft < CLEAR_GAIN * Timings.GRAAL_SLOWDOWN * stock;
    }
}
