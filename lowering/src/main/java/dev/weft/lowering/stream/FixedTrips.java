package dev.weft.lowering.stream;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A loop over one cipher block or one line of text is over before a general kernel has chosen its steps. If the profile
 * suggests that a short loop always has the same count, this makes a version for that count, which needs no branch.
 *
 * <pre>
 * for (i = 0; i &lt; blockSize; i++) v[i] ^= in[at + i];    =&gt;    if (blockSize == 16) one load, XOR and store
 * </pre>
 */
public final class FixedTrips {
    public static final String NAME = "fixed-trips";

    private static final int FEWEST = 4;
    private static final int MOST = 128;

    /** Racing counters, and a profile that ends in mid-loop, leave the mean a little off. */
    private static final double TOLERANCE = 0.1;

    private FixedTrips() {}

    public static Optional<Body> specialize(Body body) {
        double mean = body.origin().likelyTrips();
        long count = Math.round(mean);
        Entry entry = body.entry();
        if (body.hasScalarCode()
                || entry.trips().isConstant()
                || count < FEWEST
                || count > MOST
                || Math.abs(mean - count) > TOLERANCE) {
            return Optional.empty();
        }
        if (Nodes.reachable(body.roots()).stream()
                .anyMatch(node -> node.is(Op.AES_SUB) || node.is(Op.AES_INVERSE_SUB))) {
            // Beside a cipher's rounds, counting costs nothing.
            return Optional.empty();
        }
        Node trips = entry.trips().constant(count);
        return Optional.of(body.withEntry(new Entry(
                plus(entry.tripChecks(), entry.trips().apply(Op.EQ, trips)),
                trips,
                plus(entry.safetyChecks(), entry.safeTrips().apply(Op.EQ, trips)),
                trips,
                entry.overlapChecks(),
                entry.hasDetours(),
                entry.mayRepeat())));
    }

    private static List<Node> plus(List<Node> checks, Node last) {
        return Stream.concat(checks.stream(), Stream.of(last)).toList();
    }
}
