package dev.weft.lowering.ir;

/** The kind of memory that an access touches. It says what a position means, and what the access may overlap. */
public enum Space {
    BOOLEANS(Type.I8),
    BYTES(Type.I8),
    SHORTS(Type.I16),
    CHARS(Type.I16),
    INTS(Type.I32),
    LONGS(Type.I64),
    FLOATS(Type.F32),
    DOUBLES(Type.F64),
    /**
     * The position is an I64 byte offset from the start of an object, header included, or an address if the object is
     * null. In every other space it is an I32 array index, and an access may be wider than one element.
     */
    RAW(Type.I8);

    private final Type element;

    Space(Type element) {
        this.element = element;
    }

    public Type element() {
        return element;
    }

    public boolean mayAlias(Space other) {
        return this == other || this == RAW || other == RAW;
    }
}
