package dev.weft.tests.generated;

import java.util.Collections;
import java.util.List;
import java.util.Locale;

/** Java's numeric types, in the order of promotion. */
enum Primitive {
    BYTE,
    SHORT,
    CHAR,
    INT,
    LONG,
    FLOAT,
    DOUBLE;

    boolean isReal() {
        return this == FLOAT || this == DOUBLE;
    }

    /** The type of an arithmetic operator's result. */
    Primitive promotedWith(Primitive other) {
        return Collections.max(List.of(INT, this, other));
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
