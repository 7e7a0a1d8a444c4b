package dev.weft.lowering.vector;

import dev.weft.lowering.ir.Node;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Where a layout puts the values of a family in one step. */
final class Placement {
    private static final int EMPTY = -1;

    private final int members;
    private final int lanes;
    /** For each lane of each register in turn, {@code iteration * members + member}. */
    private final int[] items;

    private final int[] positions;

    Placement(Recipe recipe, int laneSize, int members) {
        this.members = members;
        this.lanes = recipe.vectorSize() / laneSize;
        this.positions = new int[recipe.iterations() * members];
        this.items = new int[Math.ceilDiv(positions.length, lanes) * lanes];
        Arrays.fill(items, EMPTY);
        for (int item = 0; item < positions.length; item++) {
            positions[item] = position(recipe, item / members, item % members);
            items[positions[item]] = item;
        }
    }

    private int position(Recipe recipe, int iteration, int member) {
        Layout layout = recipe.layout();
        int turn = layout.reversed() ? recipe.iterations() - 1 - iteration : iteration;
        int blocks = recipe.vectorSize() / Layout.BLOCK;
        if (layout.order() == Layout.Order.BLOCKS && recipe.iterations() >= blocks) {
            int run = Math.min(layout.chunk(), recipe.iterations() / blocks);
            int inBlock = (turn / (run * blocks) * run + turn % run) * members + member;
            int blockLanes = lanes / blocks;
            return inBlock / blockLanes * lanes + turn / run % blocks * blockLanes + inBlock % blockLanes;
        }
        int index = turn * members + member;
        return layout.order() == Layout.Order.DEALT ? index % registers() * lanes + index / registers() : index;
    }

    int registers() {
        return items.length / lanes;
    }

    int register(int iteration, int member) {
        return positions[iteration * members + member] / lanes;
    }

    int lane(int iteration, int member) {
        return positions[iteration * members + member] % lanes;
    }

    /** Whether a register has each of some lanes in its place, but for those that are free. */
    boolean holds(int register, List<Node> nodes, List<Lane> wanted, Lane free) {
        for (int i = 0; i < wanted.size(); i++) {
            Lane lane = wanted.get(i);
            int item = items[register * lanes + i];
            if (!lane.node().equals(free.node())
                    && (item == EMPTY
                            || !lane.node().equals(nodes.get(item % members))
                            || lane.iteration() != item / members
                            || lane.firstByte() != 0)) {
                return false;
            }
        }
        return true;
    }

    /** One register's lanes, given a node for each member. */
    List<Lane> lanes(int register, List<Node> nodes, Lane filler) {
        List<Lane> all = new ArrayList<>(lanes);
        for (int at = register * lanes; at < (register + 1) * lanes; at++) {
            all.add(items[at] == EMPTY ? filler : new Lane(nodes.get(items[at] % members), items[at] / members));
        }
        return all;
    }
}
