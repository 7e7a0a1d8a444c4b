package dev.weft.lowering.carried;

import dev.weft.lowering.analysis.Linear;
import dev.weft.lowering.analysis.Place;
import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Loop.Carried;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Space;
import dev.weft.lowering.ir.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;

/**
 * A load that reads just what one store wrote a fixed number of iterations ago, and from which that store's next value
 * is computed.
 *
 * @param assumptions that no other store is to the same array
 */
record Feedback(Node load, Loop.Store store, long lag, List<Node> assumptions) {

    /** The loads in an unconditional store's value that walk its array in step with it. */
    static List<Node> loadsBehind(Loop.Store store) {
        Linear position = Place.of(store).position();
        if (!store.mask().isConstant(1) || !position.isAffine() || position.slope() == 0) {
            return List.of();
        }
        return Nodes.reachable(List.of(store.value()), node -> !node.isInvariant()).stream()
                .filter(node -> node.is(Op.LOAD)
                        && node.type() == store.value().type()
                        && node.space() == store.space()
                        && node.arg(0).equals(store.memory())
                        && node.arg(0).isInvariant())
                .toList();
    }

    static Optional<Feedback> of(Loop loop, int number, Node load) {
        Loop.Store store = loop.stores().get(number);
        Place written = Place.of(store);
        long stride = written.position().slope();
        long distance = written.distanceFrom(Place.of(load));
        if (!written.isRelatedTo(Place.of(load))
                || Math.abs(stride) < written.length()
                || distance % stride != 0
                || distance / stride < 1) {
            return Optional.empty();
        }
        List<Node> assumptions = new ArrayList<>();
        for (int i = 0; i < loop.stores().size(); i++) {
            Place other = Place.of(loop.stores().get(i));
            if (i == number || !other.space().mayAlias(written.space())) {
                continue;
            }
            if (other.isRelatedTo(written)) {
                long gap = Math.floorMod(other.distanceFrom(written), Math.abs(stride));
                if (gap < written.length() || gap + other.length() > Math.abs(stride)) {
                    return Optional.empty();
                }
            } else if (other.memory().equals(written.memory())
                    || !other.memory().isInvariant()) {
                return Optional.empty();
            } else {
                assumptions.add(other.memory().apply(Op.EQ, written.memory()).apply(Op.NOT));
            }
        }
        return Optional.of(new Feedback(load, store, distance / stride, List.copyOf(assumptions)));
    }

    /** The store as the update of a variable, whose value is the load. */
    Carried update() {
        return new Carried(load, inIteration(0), store.value());
    }

    /** What the first iterations read, which none has written. */
    List<Node> starts() {
        return LongStream.range(0, lag).mapToObj(this::inIteration).toList();
    }

    /** The other starts lie between the first one and the first store, so they need no check. */
    Loop secure(Loop loop) {
        List<Loop.Guard> guards = new ArrayList<>(loop.guards());
        if (load.space() != Space.RAW) {
            Node length = loop.graph().make(Op.LENGTH, Type.I32, load.arg(0));
            guards.add(Loop.Guard.check(inIteration(0).arg(1).apply(Op.ULT, length), store.line()));
        }
        assumptions.forEach(condition -> guards.add(Loop.Guard.assumption(condition, store.line())));
        return loop.withGuards(guards);
    }

    private Node inIteration(long iteration) {
        Linear position = Place.of(load).position();
        Node at = position.start().plus(iteration * position.slope()).toNode();
        return load.graph().load(load.type(), load.space(), load.arg(0), at, 0);
    }
}
