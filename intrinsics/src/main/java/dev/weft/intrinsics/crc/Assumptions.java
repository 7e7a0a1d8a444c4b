package dev.weft.intrinsics.crc;

import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Loop.Guard;
import dev.weft.lowering.ir.Node;
import java.util.ArrayList;
import java.util.List;

/** Invariant conditions that a rewritten loop counts on. Where one fails, the original loop runs. */
final class Assumptions {
    private Assumptions() {}

    static Loop addedTo(Loop loop, List<Node> conditions) {
        List<Guard> guards = new ArrayList<>(loop.guards());
        for (Node condition : conditions) {
            if (!condition.isConstant(1)) {
                guards.add(new Guard(
                        Guard.Kind.ASSUMPTION,
                        condition,
                        loop.graph().bool(true),
                        loop.origin().line()));
            }
        }
        return loop.withGuards(guards);
    }
}
