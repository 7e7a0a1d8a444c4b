package dev.weft.lowering.stream;

import dev.weft.lowering.ir.Graph;
import dev.weft.lowering.ir.Loop.TableCheck;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Origin;
import dev.weft.lowering.ir.Stream;
import dev.weft.lowering.ir.Type;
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
        List<Node> resume) {

    public record Store(int stream, int offset, Node value, Node mask, int line) {}

    /** A value that the kernel hands back. Until an iteration has run it is {@code initial}, an invariant. */
    public sealed interface Result {
        Node initial();

        default Type type() {
            return initial().type();
        }
    }

    /**
     * {@code initial op term op term ...}, in any order. A conditional term is a SELECT with the identity.
     *
     * @param op ADD, AND, OR, XOR, MUL, MIN, MAX, UMIN or UMAX
     */
    public record Reduction(Op op, Node initial, Node term) implements Result {}

    /** The value of {@code term} in the last iteration. */
    public record Last(Node initial, Node term) implements Result {}

    /** State that must be updated in order: {@code next} depends on {@code value}, a CARRIED node. */
    public record Recurrence(Node value, Node initial, Node next) implements Result {}

    public Body withStores(List<Store> newStores) {
        return new Body(graph, origin, entry, streams, newStores, results, laneGuards, tableChecks, maxStep, resume);
    }

    public Body withEntry(Entry newEntry) {
        return new Body(graph, origin, newEntry, streams, stores, results, laneGuards, tableChecks, maxStep, resume);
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
                results.stream().map(result -> mapResult(result, f)).toList(),
                laneGuards.stream().map(f).toList(),
                tableChecks.stream().map(check -> check.map(f)).toList(),
                maxStep,
                resume);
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

    private static Result mapResult(Result result, UnaryOperator<Node> f) {
        return switch (result) {
            case Reduction(Op op, Node initial, Node term) -> new Reduction(op, initial, f.apply(term));
            case Last(Node initial, Node term) -> new Last(initial, f.apply(term));
            case Recurrence(Node value, Node initial, Node next) -> new Recurrence(value, initial, f.apply(next));
        };
    }
}
