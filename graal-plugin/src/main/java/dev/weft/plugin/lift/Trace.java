package dev.weft.plugin.lift;

import dev.weft.lowering.ir.Loop.Guard;
import dev.weft.lowering.ir.Loop.Store;
import dev.weft.lowering.ir.Node;
import java.util.List;

/**
 * What one version of a region does, provided that all its guards hold.
 *
 * @param results the values that the region's goal delivers
 * @param likelihood the share of the profile that this version covers
 */
public record Trace(List<Guard> guards, List<Store> stores, List<Cell> cells, List<Node> results, double likelihood) {
    /**
     * A field or an element that is written, and that no other access of the trace reaches.
     *
     * @param place the HOST or LOAD node that reads it
     * @param before {@code place} itself, or in a loop a CARRIED node
     */
    public record Cell(Node place, Node before, Node after) {}
}
