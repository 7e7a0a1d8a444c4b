package dev.weft.plugin.compiler.lift;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Space;
import dev.weft.lowering.ir.Type;
import java.util.List;
import java.util.stream.IntStream;

/** A read or write of a primitive array, or of raw memory. */
record Access(Type type, Space space, Node memory, Node position) {
    Node read(int storesBefore) {
        return memory.graph().load(type, space, memory, position, storesBefore);
    }

    boolean isFixedElement() {
        return space != Space.RAW && type == space.element() && position.isInvariant() && memory.isInvariant();
    }

    /** Whether it is a word at a known place in a byte array. */
    boolean isFixedWord() {
        return space == Space.BYTES && type != Type.I8 && position.isConstant();
    }

    List<Access> bytes() {
        return IntStream.range(0, type.bytes())
                .mapToObj(i -> new Access(Type.I8, space, memory, position.apply(Op.ADD, i)))
                .toList();
    }
}
