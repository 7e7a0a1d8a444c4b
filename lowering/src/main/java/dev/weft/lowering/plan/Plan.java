package dev.weft.lowering.plan;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.machine.Kernel;
import dev.weft.lowering.machine.Statement;
import dev.weft.lowering.stream.Entry;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Everything that a back end needs to run one version of a loop. A JIT puts this in front of the original loop:
 *
 * <pre>
 * while (every one of checks() holds) {
 *     run the kernel for count() iterations
 *     set the carried values to resume
 *     if (!again()) break
 *     safepoint
 * }
 * </pre>
 *
 * @param entry with STEP replaced by its value
 * @param minTrips the fewest iterations that the kernel accepts
 * @param pause if the entry has detours: the iterations of the original loop that get past what stopped the kernel
 * @param passes the names of the passes that changed the loop
 * @param repeats whether its counts are those of an inner loop, which a run of the kernel does for some iterations of the
 *     planned one
 */
public record Plan(
        Entry entry,
        int minTrips,
        Kernel kernel,
        List<Node> resume,
        Node pause,
        List<String> passes,
        Estimate estimate,
        boolean repeats) {
    /** The most iterations between two safepoints. */
    public static final int STRIP = 1 << 15;

    /**
     * A model's cycles for one run of the loop with its expected trip count.
     *
     * @param scalarCycles for the original loop behind the kernel, which is neither unrolled nor rid of its checks
     * @param fewestTrips below which the scalar loop is quicker
     * @param objection why the loop is better off without this plan, in the user's terms
     */
    public record Estimate(
            double stockCycles, double weftCycles, double scalarCycles, int fewestTrips, Optional<String> objection) {
        public static final String INNER_LOOP_GAINS_MORE = "its inner loop gains more from a kernel of its own";

        public Estimate(double stockCycles, double weftCycles) {
            this(stockCycles, weftCycles, stockCycles, 1, Optional.empty());
        }

        public double speedUp() {
            return stockCycles / weftCycles;
        }
    }

    public Plan withEstimate(Estimate newEstimate) {
        return new Plan(entry, minTrips, kernel, resume, pause, passes, newEstimate, repeats);
    }

    /** Conditions to test in order. A short loop fails one of the first. */
    public List<Node> checks() {
        List<Node> checks = new ArrayList<>(entry.tripChecks());
        checks.add(isEnough(entry.trips()));
        checks.addAll(entry.safetyChecks());
        checks.add(isEnough(entry.safeTrips()));
        checks.addAll(entry.overlapChecks());
        checks.add(Strips.isBounded(kernel, entry.trips().graph()));
        return checks.stream().filter(check -> !check.isConstant(1)).distinct().toList();
    }

    /** Roughly its machine instructions. */
    public int size() {
        return kernel.size() + Kernel.SCALAR_CODE * checks().size();
    }

    /** Whether it takes one count only, and that in one strip. */
    public boolean isFixed() {
        return !repeats && entry.safeTrips().isConstant() && count().equals(entry.safeTrips());
    }

    /** Whether the contents of a table or of an array can make the kernel do less than it was offered. */
    public boolean mayStopEarly() {
        return kernel.stopsExactly() || leaves(kernel.body());
    }

    private static boolean leaves(List<Statement> statements) {
        return statements.stream().anyMatch(statement -> switch (statement) {
            case Statement.Repeat repeat -> leaves(repeat.body());
            case Statement.When when -> leaves(when.body());
            case Statement.Rounds rounds -> leaves(rounds.body());
            default -> statement instanceof Statement.Leave || statement instanceof Statement.Require;
        });
    }

    /** Whether it loads or stores some elements one by one. */
    public boolean scatters() {
        return kernel.streams().stream().anyMatch(stream -> stream.isScattered());
    }

    public Node count() {
        return entry.safeTrips().apply(Op.UMIN, strip());
    }

    private Node strip() {
        return Strips.length(kernel, entry.trips().graph());
    }

    /** Whether another strip is worth trying: this one was cut short for a safepoint, not by the data. */
    public Node again() {
        Node limit = strip();
        if (repeats) {
            return limit.graph().bool(true);
        }
        Node done = limit.graph().leaf(Op.DONE, limit.type(), 0);
        return limit.apply(Op.ULT, entry.safeTrips())
                .apply(Op.AND, limit.apply(Op.USHR, 1).apply(Op.LT, done));
    }

    private Node isEnough(Node trips) {
        return minTrips <= 1
                ? trips.graph().bool(true)
                : trips.apply(Op.ULT, minTrips).apply(Op.NOT);
    }
}
