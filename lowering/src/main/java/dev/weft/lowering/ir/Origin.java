package dev.weft.lowering.ir;

import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;

/** What the front end knows about a loop beyond its dataflow. */
public interface Origin {
    /** The loop's source line, or 0. */
    int line();

    /** The source's name for a HOST or CARRIED node, such as {@code out} or {@code this.table}, for messages. */
    String name(Node node);

    /** Whether it is straight-line code: a loop of one trip, with no exit, in which every node is invariant. */
    default boolean runsOnce() {
        return false;
    }

    /** Whether a kernel must do all the iterations that it is offered, since the original code cannot do the rest. */
    default boolean mustFinish() {
        return false;
    }

    /** Whether a kernel may load references, which under some collectors takes a barrier. */
    default boolean allowsRowReads() {
        return true;
    }

    /** The mean number of iterations in the profile. */
    OptionalDouble expectedTrips();

    /** The trip count that costs are estimated for. Without a profile, the loop is taken to be long. */
    default double likelyTrips() {
        return expectedTrips().orElse(4096);
    }

    /** How often a condition held when the loop branched on it, if the profile says. It is never asked about a NOT. */
    default OptionalDouble probability(Node condition) {
        return OptionalDouble.empty();
    }

    /** A node with the values filled in that the carried ones have when the source first enters the loop. */
    default Node onFirstEntry(Node node) {
        return node;
    }

    /** The contents of an array, if the front end can tell which array a node is. */
    Optional<Table> table(Node array);

    /** If an array is proved to hold, for good, the elements of one of a few tables: those. Otherwise none. */
    default List<List<Long>> possibleContents(Node array) {
        return List.of();
    }

    /**
     * The elements of a primitive array as it is now, each in the form that {@link Type#wrap} gives.
     *
     * @param proved whether they can never change; if not, code that relies on them needs a {@link Loop.TableCheck}
     */
    record Table(List<Long> elements, boolean proved) {}
}
