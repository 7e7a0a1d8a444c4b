package dev.weft.lowering.vector;

import java.util.Arrays;

/**
 * Which lane of which register holds which iteration. Any order gives the same result, and a good one saves shuffles.
 *
 * @param chunk for {@link Order#BLOCKS}: how many iterations in a row go to one block
 * @param reversed whether the last iteration comes first, which suits a loop that walks down
 */
record Layout(Order order, int chunk, boolean reversed) {
    static final int BLOCK = 16;
    static final int EMPTY = -1;
    static final Layout NATURAL = new Layout(Order.NATURAL, 0, false);

    enum Order {
        /** One register fills up before the next. */
        NATURAL,
        /** Dealt out to the registers in turn, so that widening is a mask or a shift. */
        DEALT,
        /** Dealt out to the 16-byte blocks of the registers, so that no shuffle crosses a block. */
        BLOCKS
    }

    /**
     * Lays out a family's values. Item {@code iteration * members + member} is in one lane; the others are EMPTY.
     *
     * @return for each register, for each lane, its item
     */
    int[][] place(int vectorSize, int laneSize, int iterations, int members) {
        int lanes = vectorSize / laneSize;
        int blocks = vectorSize / BLOCK;
        boolean inBlocks = order == Order.BLOCKS && iterations >= blocks;
        int registers = Math.ceilDiv(iterations * members, lanes);
        int[][] items = new int[registers][lanes];
        Arrays.stream(items).forEach(register -> Arrays.fill(register, EMPTY));
        for (int item = 0; item < iterations * members; item++) {
            int turn = reversed ? iterations - 1 - item / members : item / members;
            if (inBlocks) {
                int run = Math.min(chunk, iterations / blocks);
                int inBlock = (turn / (run * blocks) * run + turn % run) * members + item % members;
                int blockLanes = lanes / blocks;
                items[inBlock / blockLanes][turn / run % blocks * blockLanes + inBlock % blockLanes] = item;
            } else {
                int index = turn * members + item % members;
                if (order == Order.DEALT) {
                    items[index % registers][index / registers] = item;
                } else {
                    items[index / lanes][index % lanes] = item;
                }
            }
        }
        return items;
    }
}
