package dev.weft.plugin.compiler.lift;

import dev.weft.lowering.ir.Loop.Guard;
import dev.weft.lowering.ir.Loop.Store;
import dev.weft.lowering.ir.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * What one version of a region does, provided that all its guards hold.
 *
 * @param results the values that the region's goal delivers
 * @param likelihood the share of the profile that this version covers
 * @param branches the side of each invariant branch that it follows
 * @param laps how many of a loop's iterations it does
 * @param edge the guards on the state from which those start
 */
public record Trace(
        List<Guard> guards,
        List<Store> stores,
        List<Cell> cells,
        List<Node> results,
        double likelihood,
        Map<Node, Boolean> branches,
        int laps,
        List<Node> edge) {
    /**
     * A field or an element that is written, and that no other access of the trace reaches. Its values are promoted
     * as a local variable's are.
     *
     * @param place the HOST or LOAD node that reads it
     * @param initial what that read gives
     * @param before {@code initial} itself, or in a loop a CARRIED node
     * @param isAlwaysWritten whether every path through the region writes it
     */
    public record Cell(Node place, Node initial, Node before, Node after, boolean isAlwaysWritten) {}

    List<Node> roots() {
        List<Node> roots = new ArrayList<>(results);
        guards.forEach(guard -> roots.add(guard.holds()));
        stores.forEach(store -> roots.addAll(List.of(store.memory(), store.position(), store.value(), store.mask())));
        cells.forEach(cell -> roots.addAll(List.of(cell.place(), cell.after())));
        return roots;
    }
}
