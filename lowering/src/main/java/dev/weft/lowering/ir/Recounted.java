package dev.weft.lowering.ir;

import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;

/** The origin of a loop that a pass has made of another, and whose iterations are not that one's. */
public record Recounted(Origin source, double trips, boolean mustFinish) implements Origin {
    @Override
    public int line() {
        return source.line();
    }

    @Override
    public String name(Node node) {
        return source.name(node);
    }

    @Override
    public boolean allowsRowReads() {
        return source.allowsRowReads();
    }

    @Override
    public OptionalDouble expectedTrips() {
        return OptionalDouble.of(trips);
    }

    @Override
    public Node onFirstEntry(Node node) {
        return source.onFirstEntry(node);
    }

    @Override
    public Optional<Table> table(Node array) {
        return source.table(array);
    }

    @Override
    public List<List<Long>> possibleContents(Node array) {
        return source.possibleContents(array);
    }
}
