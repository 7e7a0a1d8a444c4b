package dev.weft.lowering.analysis;

import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Space;
import dev.weft.lowering.ir.Type;

/**
 * The elements that one access touches.
 *
 * @param length in the elements of the space, like the position
 */
public record Place(Space space, Node memory, Linear position, int length) {
    /** Of a LOAD or an ENTRY. */
    public static Place of(Node read) {
        return of(read.space(), read.arg(0), read.arg(1), read.type());
    }

    public static Place of(Loop.Store store) {
        return of(store.space(), store.memory(), store.position(), store.value().type());
    }

    private static Place of(Space space, Node memory, Node position, Type type) {
        return new Place(
                space,
                memory,
                Linear.of(position),
                Math.ceilDiv(type.bytes(), space.element().bytes()));
    }

    /** What all places have in common that lie a constant distance from this one. */
    public Place family() {
        return new Place(space, memory, position.withConstant(0), 0);
    }

    public boolean isRelatedTo(Place other) {
        return space == other.space
                && memory.equals(other.memory)
                && position.terms().equals(other.position.terms());
    }

    /** How many elements this lies after a related place. */
    public long distanceFrom(Place other) {
        return position.type().wrap(position.constant() - other.position.constant());
    }

    /** Whether this shares an element with a related place in the same iteration. */
    public boolean overlaps(Place other) {
        return distanceFrom(other) > -length && distanceFrom(other) < other.length;
    }
}
