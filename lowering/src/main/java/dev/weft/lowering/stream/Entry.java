package dev.weft.lowering.stream;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The scalar code that finds how many iterations are safe. Every node is invariant, and may be evaluated only once all
 * the checks before it, in the order of these components, have passed.
 *
 * @param tripChecks the few checks that {@code trips} needs; if they pass, it is at least 1
 * @param trips an unsigned I32: how many iterations pass the loop's own exit tests
 * @param safetyChecks nulls, types, assumptions, and the bounds of the first iteration
 * @param safeTrips an unsigned I32 of at least 1 and at most {@code trips}: how many also stay within bounds
 * @param overlapChecks that running STEP iterations at once, all loads before all stores, changes nothing
 * @param mayRepeat whether doing an iteration twice is the same as doing it once
 * @param hasDetours whether more safe iterations are likely to follow one that is not
 */
public record Entry(
        List<Node> tripChecks,
        Node trips,
        List<Node> safetyChecks,
        Node safeTrips,
        List<Node> overlapChecks,
        boolean hasDetours,
        boolean mayRepeat) {

    public Entry withOverlapChecks(List<Node> checks) {
        return new Entry(tripChecks, trips, safetyChecks, safeTrips, checks, hasDetours, mayRepeat);
    }

    /** The checks show that no stream overlaps one that is written. */
    public Entry withRepeats(List<Node> checks) {
        return new Entry(
                tripChecks,
                trips,
                safetyChecks,
                safeTrips,
                Stream.concat(checks.stream(), overlapChecks.stream().filter(check -> !isImplied(check, checks)))
                        .distinct()
                        .toList(),
                hasDetours,
                true);
    }

    private static boolean isImplied(Node check, List<Node> known) {
        return check.is(Op.OR) && check.args().stream().anyMatch(known::contains);
    }

    /** This entry with a function applied to each of its {@link #roots}. */
    public Entry map(UnaryOperator<Node> f) {
        return new Entry(
                tripChecks.stream().map(f).toList(),
                f.apply(trips),
                safetyChecks.stream().map(f).toList(),
                f.apply(safeTrips),
                overlapChecks.stream().map(f).toList(),
                hasDetours,
                mayRepeat);
    }

    /** The checks and the two counts, in the order in which they may be evaluated. */
    public List<Node> roots() {
        List<Node> roots = new ArrayList<>(tripChecks);
        roots.add(trips);
        roots.addAll(safetyChecks);
        roots.add(safeTrips);
        roots.addAll(overlapChecks);
        return roots;
    }
}
