package dev.weft.lowering.nest;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Origin;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;

/** What is known of a nest, for a {@link Jam.Sweep} of it. */
record SweepOrigin(Origin nest, int likelyRounds) implements Origin {
    @Override
    public int line() {
        return nest.line();
    }

    @Override
    public String name(Node node) {
        return nest.name(node);
    }

    @Override
    public boolean mustFinish() {
        return true;
    }

    @Override
    public boolean allowsRowReads() {
        return nest.allowsRowReads();
    }

    @Override
    public OptionalDouble expectedTrips() {
        return OptionalDouble.of(likelyRounds);
    }

    @Override
    public Node onFirstEntry(Node node) {
        return nest.onFirstEntry(node);
    }

    @Override
    public Optional<Table> table(Node array) {
        return nest.table(array);
    }

    @Override
    public List<List<Long>> possibleContents(Node array) {
        return nest.possibleContents(array);
    }
}
