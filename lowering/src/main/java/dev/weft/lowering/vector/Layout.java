package dev.weft.lowering.vector;

/**
 * Which lane of which register holds which iteration. Any order gives the same result, and a good one saves shuffles.
 *
 * @param chunk for {@link Order#BLOCKS}: how many iterations in a row go to one block
 * @param reversed whether the last iteration comes first, which suits a loop that walks down
 */
record Layout(Order order, int chunk, boolean reversed) {
    static final int BLOCK = 16;
    static final Layout NATURAL = new Layout(Order.NATURAL, 0, false);

    enum Order {
        /** One register fills up before the next. */
        NATURAL,
        /** Dealt out to the registers in turn, so that widening is a mask or a shift. */
        DEALT,
        /** Dealt out to the 16-byte blocks of the registers, so that no shuffle crosses a block. */
        BLOCKS
    }
}
