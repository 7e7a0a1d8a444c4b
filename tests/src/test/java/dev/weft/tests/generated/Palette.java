package dev.weft.tests.generated;

import static dev.weft.tests.generated.Primitive.BYTE;
import static dev.weft.tests.generated.Primitive.CHAR;
import static dev.weft.tests.generated.Primitive.DOUBLE;
import static dev.weft.tests.generated.Primitive.FLOAT;
import static dev.weft.tests.generated.Primitive.INT;
import static dev.weft.tests.generated.Primitive.LONG;
import static dev.weft.tests.generated.Primitive.SHORT;

import java.util.List;

/** The types that one program draws from. Real loops mix two or three, and one that mixed all would seldom pay. */
record Palette(List<Primitive> types) {
    private static final List<List<Primitive>> NARROW = List.of(
            List.of(BYTE),
            List.of(BYTE),
            List.of(BYTE, BYTE, SHORT, CHAR),
            List.of(BYTE, INT),
            List.of(SHORT, CHAR),
            List.of(BYTE, SHORT, CHAR, INT),
            List.of(INT),
            List.of(FLOAT),
            List.of(BYTE, SHORT, INT, FLOAT, FLOAT));
    private static final List<List<Primitive>> WIDE = List.of(
            List.of(INT, LONG), List.of(BYTE, LONG), List.of(DOUBLE, FLOAT, DOUBLE), List.of(Primitive.values()));

    static Palette choose(Choices choices, Dialect dialect) {
        return new Palette(choices.among(choices.percent(22) && dialect == Dialect.FULL ? WIDE : NARROW));
    }

    Primitive pick(Choices choices) {
        return choices.among(types);
    }
}
