package dev.weft.lowering.vector;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Type;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The independent running values in a family of SCANs: one for each member and each iteration of the lag. They are
 * numbered from a step's first iteration.
 */
record Channels(List<Node> family, Recipe recipe) {

    int count() {
        return family.size() * lag();
    }

    Type type() {
        return family.getFirst().type();
    }

    int laneCount() {
        return recipe.vectorSize() / type().bytes();
    }

    int registers() {
        return Math.ceilDiv(family.size() * recipe.iterations(), laneCount());
    }

    /** Whether each channel has the same lanes in every register. */
    boolean keepTheirLanes() {
        return laneCount() % count() == 0;
    }

    /** The channel of a lane that holds one of the family. */
    int of(Lane lane) {
        return of(lane.iteration(), family.indexOf(lane.node()));
    }

    /** The channel whose total a lane of the kernel's variable holds. They lie as in a full register. */
    int inTotals(int lane) {
        int turn = lane / family.size();
        return of(recipe.layout().reversed() ? -1 - turn : turn, lane % family.size());
    }

    int laneInTotals(int channel) {
        return IntStream.range(0, count())
                .filter(lane -> inTotals(lane) == channel)
                .findFirst()
                .orElseThrow();
    }

    /** The first lanes of that variable. */
    List<Lane> starts() {
        return IntStream.range(0, laneCount())
                .map(this::inTotals)
                .mapToObj(
                        channel -> new Lane(family.get(channel % family.size()).arg(1 + channel / family.size()), 0))
                .toList();
    }

    /** The number that a channel of the next step has in this one. */
    int before(int channel) {
        return (channel + recipe.iterations() * family.size()) % count();
    }

    private int of(int iteration, int member) {
        return Math.floorMod(iteration, lag()) * family.size() + member;
    }

    private int lag() {
        return family.getFirst().lag();
    }
}
