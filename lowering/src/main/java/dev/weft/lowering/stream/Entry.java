package dev.weft.lowering.stream;

import dev.weft.lowering.ir.Node;
import java.util.List;

/**
 * The scalar code that finds how many iterations are safe. Every node is invariant, and may be evaluated only once all
 * the checks before it, in the order of these components, have passed.
 *
 * @param tripChecks the few checks that {@code trips} needs; if they pass, it is at least 1
 * @param trips an unsigned I32: how many iterations pass the loop's own exit tests
 * @param safetyChecks nulls, types, assumptions, and the bounds of the first iteration
 * @param safeTrips an unsigned I32 of at least 1 and at most {@code trips}: how many also stay within bounds
 * @param overlapChecks that running STEP iterations at once, all loads before all stores, changes nothing
 */
public record Entry(
        List<Node> tripChecks, Node trips, List<Node> safetyChecks, Node safeTrips, List<Node> overlapChecks) {}
