package dev.weft.lowering.stream;

import dev.weft.lowering.analysis.Place;
import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Packing;

/**
 * One read or write of an iteration.
 *
 * @param node what is read, or the value that is written
 * @param order a store's number, or how many stores come before a read
 * @param isIndexed whether its stream is
 */
record Access(Place place, Node node, boolean isStore, int order, int line, boolean isIndexed, Packing packing) {
    static Access read(Node node) {
        return new Access(
                Place.of(node), node, false, node.is(Op.LOAD) ? node.storesBefore() : 0, 0, false, Packing.NONE);
    }

    static Access write(Loop.Store store, int number) {
        return new Access(Place.of(store), store.value(), true, number, store.line(), false, store.packing());
    }

    Access asIndexed() {
        return new Access(place, node, isStore, order, line, true, packing);
    }

    int length() {
        return place.length();
    }

    /** How many iterations must lie between a store and this access for a step to get their order wrong. */
    int nearestConflictWith(Access store) {
        return isStore || order > store.order ? 0 : 1;
    }

    /**
     * The least distance in iterations, from {@code nearest} up, at which this touches what an earlier iteration's
     * store wrote; or the greatest int.
     *
     * @param ahead how many elements this lies after the store in one iteration
     */
    int firstOverlap(Access store, long ahead, long stride, int nearest) {
        long gap = stride > 0 ? ahead : store.length() - ahead - length();
        long distance = Math.max(nearest, Math.floorDiv(-length() - gap, Math.abs(stride)) + 1);
        boolean overlaps = distance < Integer.MAX_VALUE && gap + distance * Math.abs(stride) < store.length();
        return overlaps ? (int) distance : Integer.MAX_VALUE;
    }
}
