package dev.weft.lowering.carried;

import dev.weft.lowering.Outcome;
import dev.weft.lowering.analysis.Feeds;
import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import java.util.List;

/**
 * Turns down a loop whose state goes through all the rounds of a hash or a cipher that no pass has recognized. It has no
 * lanes, and the later passes would take seconds to find that out.
 */
public final class SerialRounds {
    private static final int FEWEST_NODES = 400;

    /** A CRC that goes bit by bit is as long, but has next to no steps that are not linear in its bits. */
    private static final int FEWEST_MIXING_STEPS = 64;

    private SerialRounds() {}

    public static Outcome<Loop> screen(Loop loop) {
        if (loop.graph().size() < FEWEST_NODES) {
            return Outcome.done(loop);
        }
        Feeds feeds = new Feeds(loop);
        return loop.carried().stream()
                        .map(feeds::partnersOf)
                        .distinct()
                        .map(feeds::between)
                        .anyMatch(SerialRounds::areRounds)
                ? Outcome.declined(0, "each block needs all the rounds of the one before")
                : Outcome.done(loop);
    }

    private static boolean areRounds(List<Node> nodes) {
        return nodes.size() >= FEWEST_NODES
                && nodes.stream().noneMatch(node -> node.type() == Type.I128)
                && nodes.stream().anyMatch(node -> node.is(Op.XOR))
                && nodes.stream().filter(SerialRounds::mixes).count() >= FEWEST_MIXING_STEPS;
    }

    private static boolean mixes(Node node) {
        return node.is(Op.ADD)
                || node.is(Op.LOAD)
                || (node.is(Op.AND) && node.args().stream().noneMatch(Node::isInvariant));
    }
}
