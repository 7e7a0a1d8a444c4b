package dev.weft.plugin.compiler.tables;

import java.util.Set;
import jdk.vm.ci.meta.JavaType;

/**
 * What a local or a stack slot may hold. The rows of a jagged array have its number, and fewer dimensions.
 *
 * @param number names the table's field, one allocation, or everything else
 */
record ArrayRef(int number, int dimensions) {
    /** Any value that is not followed: code that the proof has not seen may reach it. */
    static final ArrayRef FOREIGN = new ArrayRef(0, Integer.MAX_VALUE);

    static final Set<ArrayRef> UNKNOWN = Set.of(FOREIGN);

    /** The dimensions of an array of primitives, or 0 for any other type. */
    static int dimensionsOf(JavaType type) {
        String descriptor = type.getName();
        return descriptor.endsWith(";") ? 0 : descriptor.lastIndexOf('[') + 1;
    }

    boolean hasRows() {
        return dimensions > 1;
    }

    ArrayRef row() {
        return equals(FOREIGN) || !hasRows() ? this : new ArrayRef(number, dimensions - 1);
    }
}
