package dev.weft.lowering.stream;

import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Space;
import dev.weft.lowering.ir.Stream;
import java.util.ArrayList;
import java.util.List;

/**
 * Lets the kernel for a short run that ends on the data stop at the very element. It gets there by doing a step again
 * that ends just before that element, so it must read nothing that it writes.
 */
public final class Runs {
    /** In a longer run, unrolling and alignment are worth more than the step that is left to scalar code. */
    private static final double LONGEST = 512;

    private Runs() {}

    /** The loop is as it was lifted. */
    public static Body allowRepeats(Body body, Loop loop) {
        boolean endsOnData = (loop.endsOnData() || body.entry().hasDetours()) && !endsOnACount(loop);
        if (!endsOnData
                || body.laneGuards().isEmpty()
                || body.hasScalarCode()
                || !body.results().isEmpty()
                || loop.origin().likelyTrips() > LONGEST) {
            return body;
        }
        List<Node> checks = new ArrayList<>();
        for (int written :
                body.stores().stream().map(Body.Store::stream).distinct().toList()) {
            Stream stream = body.streams().get(written);
            for (int i = 0; i < body.streams().size(); i++) {
                Stream other = body.streams().get(i);
                if (i != written && stream.space().mayAlias(other.space())) {
                    if (stream.space() == Space.RAW && other.space() == Space.RAW) {
                        // Two direct buffers have the same base, so the check would always fail.
                        return body;
                    }
                    checks.add(stream.memory().apply(Op.EQ, other.memory()).apply(Op.NOT));
                }
            }
            if (body.reads(written) || stream.extent() > Math.abs(stream.stride())) {
                return body;
            }
        }
        return checks.stream().anyMatch(check -> check.isConstant(0))
                ? body
                : body.withEntry(body.entry().withRepeats(checks));
    }

    /** Whether most runs end with a detour at a count that the entry checks know, as when a buffer is full. */
    public static boolean endsOnACount(Loop loop) {
        Loop counted = loop.withGuards(
                loop.guards().stream().filter(guard -> !guard.testsData()).toList());
        return counted.detourShare() * loop.origin().likelyTrips() > 0.5;
    }
}
