package dev.weft.intrinsics.sha;

import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.straight.ReadsFirst;
import dev.weft.lowering.target.ShaLanes;
import dev.weft.lowering.target.Target;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A block of SHA-1 or SHA-256 is one or two thousand scalar operations, and about a hundred of the CPU's own. This pass
 * finds the rounds in any code, and replaces each value that is proved to be a word of the schedule or of the outcome.
 *
 * <pre>
 * w[16] = s1(w[14]) + w[9] + s0(w[1]) + w[0]; ...      w16 = schedule(w0, w4, w8, w12); ...
 * t = h + S1(e) + ch(e, f, g) + k[0] + w[0]; ...       upper, lower = rounds(upper, lower, w0 + k0); ...
 * h0 += a; ...                                         h0 = a lane of (upper + its first value); ...
 * </pre>
 *
 * The constants are operands like any other, so an array of them is read each time and needs no check.
 */
public final class ShaRecognition {
    public static final String NAME = "sha";

    /** The longest loop over rounds. */
    public static final int MOST_TRIPS = 80;

    /** Either hash has at least three for each of 64 rounds. */
    private static final int FEWEST_ADDITIONS = 192;

    /** Either has at least one for each of 40 rounds. */
    private static final int FEWEST_ANDS = 40;

    private ShaRecognition() {}

    public static Loop run(Loop loop, Target target) {
        Optional<ShaLanes> lanes = target.shaLanes();
        List<Node> nodes = lanes.isPresent() ? Nodes.reachable(loop.roots()) : List.of();
        if (count(nodes, Op.ADD) < FEWEST_ADDITIONS || count(nodes, Op.AND) < FEWEST_ANDS) {
            return loop;
        }
        Words words = new Words(loop.graph(), loop.roots());
        return Stream.of(new Sha256(), new Sha1())
                .flatMap(hash -> new Inputs(hash, words).find().stream())
                .findFirst()
                .map(found -> {
                    Registers registers = new Registers(loop.graph(), words, lanes.orElseThrow());
                    found.hash().restate(found, registers);
                    return loop.map(Nodes.replacer(registers.replacements()));
                })
                // Code that also keeps the outcome of an earlier round would do most of the rounds twice.
                .filter(rewritten -> count(Nodes.reachable(rewritten.roots()), Op.ADD) < FEWEST_ADDITIONS)
                .orElse(loop);
    }

    /** Whether this pass would find a hash. Only then is code with so many rounds worth taking through the pipeline. */
    public static boolean isIn(Loop loop, Target target) {
        Loop forwarded = ReadsFirst.run(loop);
        return !run(forwarded, target).equals(forwarded);
    }

    private static long count(List<Node> nodes, Op op) {
        return nodes.stream()
                .filter(node ->
                        node.is(op) && node.type() == Type.I32 && !node.arg(1).isConstant())
                .count();
    }
}
