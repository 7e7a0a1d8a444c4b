package dev.weft.lowering.stream;

import dev.weft.lowering.carried.Result;
import dev.weft.lowering.ir.Graph;
import dev.weft.lowering.ir.Loop.TableCheck;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Origin;
import dev.weft.lowering.ir.Stream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * A loop whose iterations can run side by side. Its varying reads are MEMBERs, and each sees memory as it was before
 * the step. No two stores of a step write one byte.
 *
 * @param laneGuards conditions on the data; a step in which one fails is left, whole, to the original loop
 * @param maxStep how many iterations may run at once, given the dependences known at compile time
 * @param resume for each of the loop's carried values, its value after DONE iterations, in terms of invariants, DONE,
 *     and one RESULT for each of {@code results}
 */
public record Body(
        Graph graph,
        Origin origin,
        Entry entry,
        List<Stream> streams,
        List<Store> stores,
        List<Result> results,
        List<Node> laneGuards,
        List<TableCheck> tableChecks,
        int maxStep,
        List<Node> resume,
        Nest nest) {

    public record Store(int stream, int offset, Node value, Node mask, int line) {
        public Store withValue(Node newValue) {
            return new Store(stream, offset, newValue, mask, line);
        }
    }

    public Body withStores(List<Store> newStores) {
        return new Body(
                graph, origin, entry, streams, newStores, results, laneGuards, tableChecks, maxStep, resume, nest);
    }

    public Body withResults(List<Result> newResults, List<Node> newResume) {
        return new Body(
                graph, origin, entry, streams, stores, newResults, laneGuards, tableChecks, maxStep, newResume, nest);
    }

    public Body withTableChecks(List<TableCheck> newChecks) {
        return new Body(graph, origin, entry, streams, stores, results, laneGuards, newChecks, maxStep, resume, nest);
    }

    public Body withEntry(Entry newEntry) {
        return new Body(
                graph, origin, newEntry, streams, stores, results, laneGuards, tableChecks, maxStep, resume, nest);
    }

    /** Whether its kernel has inner loops, or computes addresses as it goes. */
    public boolean hasScalarCode() {
        return !nest.loops().isEmpty() || streams.stream().anyMatch(Stream::isIndexed);
    }

    public Body withLaneGuard(Node guard) {
        List<Node> guards = new ArrayList<>(laneGuards);
        guards.add(guard);
        return new Body(graph, origin, entry, streams, stores, results, guards, tableChecks, maxStep, resume, nest);
    }

    /** Whether it is straight-line code. */
    public boolean runsOnce() {
        return origin.runsOnce();
    }

    /** The trip count that costs are estimated for. */
    public double likelyTrips() {
        Node trips = entry.trips();
        return trips.isConstant() && trips.immediate() > 0 ? (double) trips.immediate() : origin.likelyTrips();
    }

    /** This body with a function applied to each of its {@link #roots}. */
    public Body map(UnaryOperator<Node> f) {
        return new Body(
                graph,
                origin,
                entry,
                streams,
                stores.stream()
                        .map(s -> new Store(s.stream(), s.offset(), f.apply(s.value()), f.apply(s.mask()), s.line()))
                        .toList(),
                results.stream().map(result -> result.map(f)).toList(),
                laneGuards.stream().map(f).toList(),
                tableChecks.stream().map(check -> check.map(f)).toList(),
                maxStep,
                resume,
                nest);
    }

    boolean reads(int stream) {
        return Nodes.reachable(roots()).stream().anyMatch(node -> node.is(Op.MEMBER) && node.stream() == stream);
    }

    /** The nodes that the vector unit must compute. */
    public List<Node> roots() {
        List<Node> roots = new ArrayList<>();
        Body unused = map(node -> {
            roots.add(node);
            return node;
        });
        return roots;
    }
}
