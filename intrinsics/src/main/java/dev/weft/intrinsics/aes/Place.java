package dev.weft.intrinsics.aes;

import dev.weft.lowering.ir.Loop.Store;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Space;

/** A byte of memory, at a constant distance from some position. */
record Place(Space space, Node memory, Node base, long offset) {
    /** The first byte of a LOAD or ENTRY. */
    static Place of(Node read) {
        return of(read.space(), read.arg(0), read.arg(1));
    }

    static Place of(Store store) {
        return of(store.space(), store.memory(), store.position());
    }

    static Place of(Space space, Node memory, Node position) {
        Sum sum = Sum.of(position);
        return new Place(
                space, memory, sum.base(), sum.constant() * space.element().bytes());
    }

    Place plus(long bytes) {
        return new Place(space, memory, base, offset + bytes);
    }

    /** The place with no offset, which all that are at a known distance from this one share. */
    Place anchor() {
        return plus(-offset);
    }

    boolean startsElement() {
        return offset % space.element().bytes() == 0;
    }

    /** The position of the element that starts here. */
    Node position() {
        return base.apply(Op.ADD, offset / space.element().bytes());
    }
}
