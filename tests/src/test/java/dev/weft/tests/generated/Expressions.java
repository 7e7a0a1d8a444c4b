package dev.weft.tests.generated;

import static dev.weft.tests.generated.Primitive.BYTE;
import static dev.weft.tests.generated.Primitive.CHAR;
import static dev.weft.tests.generated.Primitive.INT;
import static dev.weft.tests.generated.Primitive.LONG;
import static dev.weft.tests.generated.Primitive.SHORT;
import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.SplittableRandom;

/** Writes random expressions. Each idiom that Weft knows comes with constants that sometimes just miss it. */
final class Expressions {
    static final String ROLE = "expression";

    private final Scope scope;
    private final Palette palette;
    private final Dialect dialect;
    private final List<Sequence> inputs;
    private final List<Sequence> outputs;

    Expressions(Scope scope, Palette palette, Dialect dialect, List<Sequence> inputs, List<Sequence> outputs) {
        this.scope = scope;
        this.palette = palette;
        this.dialect = dialect;
        this.inputs = inputs;
        this.outputs = outputs;
    }

    /** An expression made from the next subtree of {@code parent}. */
    Term term(Choices parent) {
        Choices c = parent.next(ROLE);
        if (!c.percent(c.depth() > 3 ? 0 : 85 - 22 * c.depth())) {
            return leaf(c.next("leaf"));
        }
        Term first = term(c);
        return first.type().isReal() ? onReal(c, first) : onInteger(c, first.promoted());
    }

    private Term leaf(Choices c) {
        return switch (c.weighted(62, 5, 17, 8, 6, 2)) {
            case 0 -> load(c, inputs);
            case 1 -> load(c, outputs);
            case 2 -> scope.locals().isEmpty() ? load(c, inputs) : c.among(scope.locals());
            case 3 -> constant(c, palette.pick(c));
            case 4 -> invariant(palette.pick(c));
            default -> new Term("i", INT);
        };
    }

    Term load(Choices c, List<Sequence> sequences) {
        Sequence sequence = sequences.get(c.weighted(6, 3, 1) % sequences.size());
        Term element = sequence.load(c.below(sequence.stride()) + c.weighted(95, 3, 2));
        boolean unsigned = c.percent(55);
        if (unsigned && element.type() == BYTE) {
            return element.apply("&", 255);
        }
        return unsigned && element.type() == SHORT ? element.apply("&", 65535) : element;
    }

    Term invariant(Primitive type) {
        return new Term(scope.parameter(type.toString(), type + "Value"), type);
    }

    Term constant(Choices c, Primitive type) {
        return switch (type) {
            case FLOAT -> new Term(realConstant(c) + "f", type);
            case DOUBLE -> new Term(realConstant(c), type);
            case LONG ->
                new Term(c.oneOf("1L", "-1L", "255L", "0xFFFFFFFFL", "0x80000000L", "0x123456789ABCDEFL"), type);
            default -> new Term(Integer.toString(integerConstant(c)), INT);
        };
    }

    private static String realConstant(Choices c) {
        return c.oneOf("1.0", "0.0", "-0.0", "-1.0", "0.5", "2.0", "0.1", "3.0", "255.0", "-100.25", "32768.0", "1e20");
    }

    private static int integerConstant(Choices c) {
        return switch (c.weighted(4, 3, 3, 1)) {
            case 0 -> c.oneOf(1, 0, -1, 2, 3, 4, 7, 8, 15, 16, 31, 32, 63, 64);
            case 1 -> c.oneOf(128, 256, -128, 32768, -32768, 65536) - c.weighted(4, 5, 1);
            case 2 -> c.below(400) - 140;
            default ->
                c.oneOf(0xFF00FF, 0x01010101, 0xFF000000, Integer.MIN_VALUE, Integer.MAX_VALUE, 19595, 0x9E3779B9);
        };
    }

    private Term onInteger(Choices c, Term x) {
        return switch (c.weighted(22, 15, 12, 3, 4, 7, 4, 8, 8, 6, 3, 4, 5, 3, 3, 2)) {
            case 0 -> x.apply(c.oneOf("+", "-", "+", "*"), term(c));
            case 1 -> x.apply(c.oneOf("^", "&", "|"), c.percent(50) ? constant(c, x.type()) : term(c).integer());
            case 2 ->
                x.apply(
                        c.oneOf(">>", "<<", ">>>"),
                        c.percent(12) ? c.below(70) : c.oneOf(1, 2, 3, 4, 7, 8, 8, 15, 16, 24));
            case 3 ->
                Term.of(
                        x.type(),
                        "(%s %s %s)",
                        x,
                        c.oneOf(">>", "<<", ">>>"),
                        c.percent(60) ? invariant(INT) : term(c).as(INT));
            case 4 -> division(c, x);
            case 5 -> x.as(c.percent(50) ? palette.pick(c) : c.oneOf(BYTE, SHORT, CHAR));
            case 6 -> Term.of(x.type(), c.oneOf("(- %s)", "(~%s)", "Math.abs(%s)"), x);
            case 7 -> selection(c, x);
            case 8 -> x.apply("*", constant(c, x.type())).apply("+", term(c));
            case 9 -> clamp(c, c.percent(50) ? x.apply(c.oneOf("+", "-"), term(c).integer()) : x);
            case 10 ->
                x.apply("+", term(c).integer()).apply("+", c.oneOf(1, 0, 1, 2)).apply(c.oneOf(">>", ">>>"), 1);
            case 11 -> extreme(c, x);
            case 12 -> lookUp(c, x.as(INT));
            case 13 -> bitMap(c, x.as(INT));
            case 14 -> x.apply("<<", c.oneOf(8, 16, 24, 7)).apply(c.oneOf("|", "+", "^"), term(c).integer());
            default -> bitFunction(c, x);
        };
    }

    private Term onReal(Choices c, Term x) {
        return switch (c.weighted(40, 10, 8, 10, 6, 10, 4)) {
            case 0 -> x.apply(c.oneOf("+", "-", "*", "*", "/"), term(c));
            case 1 ->
                Term.of(
                        x.type(),
                        "Math.fma(%s%s, %s, %s%s)",
                        c.oneOf("", "- "),
                        x,
                        term(c).as(x.type()),
                        c.oneOf("", "- "),
                        term(c).as(x.type()));
            case 2 -> Term.of(x.type(), c.oneOf("(- %s)", "Math.abs(%s)"), x);
            case 3 -> selection(c, x);
            case 4 -> extreme(c, x);
            case 5 -> x.as(palette.pick(c));
            default -> Term.of(x.type(), "((%s) Math.%s(%s))", x.type(), c.oneOf("sqrt", "floor", "ceil", "rint"), x);
        };
    }

    private Term division(Choices c, Term x) {
        String operator = c.oneOf("/", "/", "%");
        return c.percent(10)
                ? x.apply(operator, term(c).integer())
                : x.apply(
                        operator,
                        c.percent(30) ? c.below(1000) + 2 : c.oneOf(2, 3, 4, 5, 7, 10, 255, 256, -3, -4, -1, 65535));
    }

    private Term selection(Choices c, Term x) {
        Term other = term(c);
        Primitive type = x.type().promotedWith(other.type());
        // A cast keeps Java from giving the narrower type to a conditional with a constant.
        return Term.of(type, "(%s ? %s : %s)", condition(c), x, Term.of(type, "(%s) %s", type, other));
    }

    private Term extreme(Choices c, Term x) {
        Term y = term(c);
        String form = c.oneOf(
                "Math.min(%1$s, %2$s)",
                "Math.max(%1$s, %2$s)",
                "(%1$s < %2$s ? %1$s : %2$s)",
                "(%1$s >= %2$s ? %1$s : %2$s)",
                "(%1$s > %2$s ? %1$s - %2$s : %2$s - %1$s)",
                "Math.abs(%1$s - %2$s)");
        return Term.of(x.type().promotedWith(y.type()), form, x, y);
    }

    private Term clamp(Choices c, Term x) {
        int[] limits =
                c.oneOf(new int[] {0, 255}, new int[] {-128, 127}, new int[] {-32768, 32767}, new int[] {0, 65535});
        int low = limits[0] + c.oneOf(0, 0, 0, 0, 0, 1, -1);
        int high = limits[1] + c.oneOf(0, 0, 0, 0, 0, 1, -1);
        String form = c.oneOf(
                "Math.max(%2$d, Math.min(%3$d, %1$s))",
                "Math.min(Math.max(%1$s, %2$d), %3$d)",
                "(%1$s < %2$d ? %2$d : %1$s > %3$d ? %3$d : %1$s)",
                "Math.min(%1$s, %3$d)",
                "Math.max(%1$s, %2$d)");
        return Term.of(x.type(), form, x, low, high);
    }

    private Term lookUp(Choices c, Term x) {
        int size = c.oneOf(16, 64, 32, 8, 256, 256, 128);
        Primitive type = c.percent(20) ? CHAR : BYTE;
        String name = type + "Table" + size;
        Term index = x.apply("&", size - 1);
        if (c.percent(25) && dialect == Dialect.FULL) {
            String entries = new SplittableRandom(size)
                    .ints(size, 0, type == BYTE ? 128 : 400)
                    .mapToObj(Integer::toString)
                    .collect(joining(", "));
            name = scope.member(
                    name + "Constant", "private static final %s[] %sConstant = {%s};".formatted(type, name, entries));
        } else {
            scope.parameter(
                    "@Table(value = %d, affine = %b) %s[]".formatted(size, c.percent(size == 256 ? 70 : 10), type),
                    name);
        }
        return Term.of(type, "%s[%s]", name, index.bare());
    }

    private Term bitMap(Choices c, Term x) {
        Term v = x.apply("&", c.percent(10) ? 511 : 255);
        int shift = 1 + c.below(7);
        String join = c.oneOf("^", "|", "^", "+");
        return switch (c.below(3)) {
            case 0 -> v.apply("<<", shift).apply(join, v.apply(">>", 8 - shift)).apply("^", c.below(256));
            case 1 -> Term.of(INT, "((%1$s & %2$d) != 0 ? %1$s << 1 ^ %3$d : %1$s << 1)", v, 1 << shift, c.below(256));
            default ->
                v.apply(">>", shift).apply("&", 1).apply("*", c.below(256)).apply(join, v.apply(">>", 1));
        };
    }

    private Term bitFunction(Choices c, Term x) {
        String owner = x.type() == LONG ? "Long" : "Integer";
        return switch (c.below(3)) {
            case 0 -> Term.of(x.type(), "%s.%s(%s)", owner, c.oneOf("reverseBytes", "reverse"), x);
            case 1 -> Term.of(x.type(), "%s.rotateLeft(%s, %d)", owner, x, c.below(70));
            default ->
                Term.of(
                        INT,
                        "%s.%s(%s)",
                        owner,
                        c.oneOf("bitCount", "numberOfLeadingZeros", "numberOfTrailingZeros", "signum"),
                        x);
        };
    }

    /** A condition made from the next subtree of {@code parent}. */
    String condition(Choices parent) {
        Choices c = parent.next("condition");
        return switch (c.depth() > 2 ? 0 : c.weighted(66, 10, 12, 4, 4, 4)) {
            case 0 -> comparison(c);
            case 1 ->
                "(%s & %d) %s 0".formatted(operand(c).integer(), c.oneOf(1, 128, 3, 16, 0x8000), c.oneOf("!=", "=="));
            case 2 ->
                "(%s %s %s)"
                        .formatted(condition(c), c.oneOf("&&", "||", "&&", "||", "^", "&"), "(" + condition(c) + ")");
            case 3 -> "!(" + condition(c) + ")";
            case 4 ->
                "Integer.compareUnsigned(%s, %s) < 0"
                        .formatted(operand(c).as(INT), operand(c).as(INT));
            default -> scope.parameter("boolean", "flag");
        };
    }

    private String comparison(Choices c) {
        Term left = operand(c);
        Term right = c.percent(45) ? operand(c) : constant(c, left.type());
        return "%s %s %s".formatted(left, c.oneOf("<", ">", "<=", ">=", "<", ">", "==", "!="), right);
    }

    private Term operand(Choices c) {
        return c.percent(25) ? term(c.next(ROLE)) : leaf(c.next("leaf"));
    }
}
