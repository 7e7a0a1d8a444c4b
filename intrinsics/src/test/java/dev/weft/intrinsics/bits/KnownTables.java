package dev.weft.intrinsics.bits;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Origin;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;

/** The origin of a loop that was built by hand. */
public record KnownTables(Map<Node, Table> tables) implements Origin {
    @Override
    public int line() {
        return 0;
    }

    @Override
    public String name(Node node) {
        return node.toString();
    }

    @Override
    public OptionalDouble expectedTrips() {
        return OptionalDouble.empty();
    }

    @Override
    public Optional<Table> table(Node array) {
        return Optional.ofNullable(tables.get(array));
    }
}
