package dev.weft.lowering.cost;

import dev.weft.lowering.ir.LinearTable;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.machine.Instruction;
import dev.weft.lowering.machine.Kernel;
import dev.weft.lowering.plan.KernelWriter;
import dev.weft.lowering.stream.Body;
import dev.weft.lowering.stream.Entry;
import dev.weft.lowering.target.Target;
import java.util.List;

/** The cycles of the kernels for one body, from the instructions that the target really selected. */
public final class KernelCost {
    private static final double SET_UP_INSTRUCTIONS_PER_CYCLE = 2;
    private static final double CHECKS_PER_CYCLE = 4;
    private static final double ENTRY_CYCLES = 2;

    /** From the first load to the last store of a single step, which nothing overlaps. */
    private static final double STEP_LATENCY = 8;

    /** A masked load waits for any recent store to its whole width, and short arrays lie that close to each other. */
    private static final double MASKED_STEP_STALL = 30;

    /** A step's loads may wait for the last one's stores of single lanes. One this long seldom has to. */
    private static final int LANE_BY_LANE_STEP = 32;

    private static final double STRADDLING_STORE = 1;
    private static final double STEPS_TO_FILL_STORE_QUEUE = 16;

    /** A masked step, in full ones. */
    private static final double PARTIAL_STEP = 1.5;

    /** To load and compare one vector of a table. */
    private static final double TABLE_CHECK_CYCLES = 2;

    /**
     * A kernel whose loop is one step, to be costed and not run.
     *
     * @param carriedLatency the longest chain from one step's carried values to the next one's
     */
    public record Sketch(Kernel kernel, int iterations, boolean hasPartialStep, double carriedLatency) {
        public List<Instruction> step() {
            return Kernel.instructions(kernel.mainLoop());
        }
    }

    private final Body body;
    private final Target target;
    private final List<Lag> lags;

    public KernelCost(Body body, Target target) {
        this.body = body;
        this.target = target;
        this.lags = Lag.in(body);
    }

    /** Of one run. */
    public double cycles(Sketch sketch, double trips) {
        int iterations = sketch.iterations();
        int outside = Kernel.instructions(sketch.kernel().body()).size()
                - sketch.step().size()
                + Kernel.instructions(sketch.kernel().epilogue()).size();
        double left = trips % iterations;
        double tailSteps =
                left == 0 ? 0 : sketch.hasPartialStep() ? PARTIAL_STEP : Integer.bitCount((int) Math.ceil(left));
        return (Math.floor(trips / iterations) + tailSteps) * stepCycles(sketch)
                + outside / SET_UP_INSTRUCTIONS_PER_CYCLE
                + tableCheckCycles();
    }

    /** A step of at least so many iterations in which stores stall least. It may cost more in other ways. */
    public int stepThatHidesStalls(int iterations) {
        boolean storesLaneByLane = body.stores().stream()
                .anyMatch(store -> !store.mask().isConstant(1)
                        && target.masksLaneByLane(store.value().type()));
        if (storesLaneByLane && body.likelyTrips() >= 4.0 * LANE_BY_LANE_STEP) {
            return Math.max(iterations, LANE_BY_LANE_STEP);
        }
        return alternationCycles(iterations) > 0 ? 2 * iterations : iterations;
    }

    /** Stores that alternate between streams, each a register at a time, commit slowly when they straddle lines. */
    private double alternationCycles(int iterations) {
        long streams = body.stores().stream()
                .map(Body.Store::stream)
                .distinct()
                .filter(stream -> body.streams().get(stream).stride() * iterations
                        == target.vectorSizes().getFirst())
                .count();
        boolean isLong = body.likelyTrips() >= STEPS_TO_FILL_STORE_QUEUE * iterations;
        return target.prefersAlignment() && isLong && streams > 1 ? streams * STRADDLING_STORE : 0;
    }

    /** Of the scalar checks in front of a kernel. */
    public static double entryCycles(Entry entry) {
        return ENTRY_CYCLES + checkCycles(entry.roots()) + LinearTable.cycles(entry.roots());
    }

    /** Of those that keep the streams inside their arrays. */
    static double boundsCycles(Entry entry) {
        return checkCycles(List.of(entry.safeTrips()));
    }

    private static double checkCycles(List<Node> checks) {
        return Nodes.reachable(checks).stream()
                        .filter(node -> !node.args().isEmpty() && !node.is(Op.NOT))
                        .count()
                / CHECKS_PER_CYCLE;
    }

    /** What even the shortest run takes. */
    static double shortestRun(Entry entry, KernelWriter.Written written, Target target) {
        long setUp = written.kernel().body().stream()
                .filter(Instruction.class::isInstance)
                .count();
        return entryCycles(entry)
                + setUp / SET_UP_INSTRUCTIONS_PER_CYCLE
                + STEP_LATENCY
                + (target.hasPartialSteps() && written.minTrips() == 1 ? MASKED_STEP_STALL : 0);
    }

    /** How many values of a step find no register. */
    public int spills(List<Instruction> step) {
        return Pressure.spills(step, target);
    }

    private double stepCycles(Sketch sketch) {
        List<Instruction> loop = sketch.step();
        double throughput = body.hasScalarCode()
                ? new NestCost(body, target).cycles(sketch.kernel().mainLoop())
                : target.cycles(loop) + target.spillCycles() * spills(loop);
        double cycles = Math.max(throughput, sketch.carriedLatency());
        for (Lag each : lags) {
            cycles = Math.max(cycles, each.stepCycles(sketch.iterations()));
        }
        return cycles + alternationCycles(sketch.iterations()) + target.branchCycles() / target.unroll(loop.size());
    }

    private double tableCheckCycles() {
        int bytes = body.tableChecks().stream()
                .mapToInt(check ->
                        check.actual().size() * check.actual().getFirst().type().bytes())
                .sum();
        return TABLE_CHECK_CYCLES * bytes / target.vectorSizes().getFirst();
    }
}
