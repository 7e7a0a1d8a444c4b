package dev.weft.tests.generated;

/** The source of an expression that can stand as any operand, and its type. */
record Term(String text, Primitive type) {
    @SuppressWarnings("AnnotateFormatMethod") // The format is often a random choice.
    static Term of(Primitive type, String format, Object... parts) {
        return new Term(format.formatted(parts), type);
    }

    Term as(Primitive wanted) {
        return wanted == type ? this : of(wanted, "((%s) %s)", wanted, text);
    }

    /** As an {@code int} or a {@code long}. */
    Term integer() {
        return type.isReal() ? as(Primitive.INT) : promoted();
    }

    Term real() {
        return type.isReal() ? this : as(Primitive.FLOAT);
    }

    /** For use where Java promotes the value anyway. */
    Term promoted() {
        return new Term(text, type.promotedWith(type));
    }

    Term apply(String operator, Term right) {
        return of(type.promotedWith(right.type), "(%s %s %s)", text, operator, right.text);
    }

    Term apply(String operator, int constant) {
        return apply(operator, new Term(Integer.toString(constant), Primitive.INT));
    }

    /** Without the parentheses that only an operand needs. */
    String bare() {
        return text.startsWith("(") ? text.substring(1, text.length() - 1) : text;
    }

    @Override
    public String toString() {
        return text;
    }
}
