package dev.weft.tests.generated;

import static dev.weft.tests.generated.Primitive.BYTE;
import static dev.weft.tests.generated.Primitive.CHAR;
import static dev.weft.tests.generated.Primitive.INT;
import static dev.weft.tests.generated.Primitive.LONG;
import static dev.weft.tests.generated.Primitive.SHORT;

/**
 * Writes integer expressions and conditions from which a compiler learns ranges and known bits. None of them throws
 * while its parameters keep their ranges.
 */
final class Scalars {
    private static final String ROLE = "scalar";

    private final Scope scope;

    Scalars(Scope scope) {
        this.scope = scope;
    }

    /** A parameter that is in this range until the method is compiled, and then has any value. */
    Term wild(Primitive type, String role, int min, int max) {
        String declaration = "@Wild @Range(min = %d, max = %d) %s".formatted(min, max, type);
        return new Term(scope.parameter(declaration, type == LONG ? role + "Long" : role), type);
    }

    /** A small number of either sign, at first. */
    Term variable(Choices c, Primitive type) {
        return wild(type, c.oneOf("p", "q"), -40, 40);
    }

    /** A function of {@code x}, of the same type, made from the next subtree of {@code parent}. */
    Term of(Choices parent, Term x) {
        Choices c = parent.next(ROLE);
        if (!c.percent(c.depth() > 2 ? 0 : 80 - 25 * c.depth())) {
            return x;
        }
        Term y = of(c, x);
        Term result =
                switch (c.weighted(20, 18, 12, 12, 14, 12, 8, 4)) {
                    case 0 -> y.apply(c.oneOf("+", "-", "*"), operand(c, x.type()));
                    case 1 -> y.apply(c.oneOf("|", "&", "^"), operand(c, x.type()));
                    case 2 -> shift(c, y);
                    case 3 -> convert(c, y);
                    case 4 -> divide(c, y);
                    case 5 -> call(c, y);
                    case 6 -> Term.of(x.type(), "(%s ? %s : %s)", condition(c, x), y, operand(c, x.type()));
                    default -> exact(c, x);
                };
        return result.as(x.type());
    }

    private Term operand(Choices c, Primitive type) {
        return c.percent(45) ? of(c.next(ROLE), variable(c, type)) : constant(c, type);
    }

    private static Term constant(Choices c, Primitive type) {
        long most = type == LONG && c.percent(60) ? Long.MAX_VALUE : Integer.MAX_VALUE;
        long value =
                switch (c.weighted(5, 3, 2, 2)) {
                    case 0 -> c.oneOf(1, 0, -1, 2, -2, 3, 4, 7, 8);
                    case 1 -> c.below(81) - 40;
                    case 2 -> c.oneOf(128, 256, -128, 32768, 65536, 1 << 30) - c.below(2);
                    default -> c.percent(50) ? most - c.below(3) : -most - 1 + c.below(3);
                };
        return new Term(value + (type == LONG ? "L" : ""), type);
    }

    private Term shift(Choices c, Term x) {
        Object count = c.percent(25) ? variable(c, INT) : c.oneOf(1, 2, 8, 16, 30, 31, 32, 33, 63);
        return Term.of(x.type(), "(%s %s %s)", x, c.oneOf(">>", "<<", ">>>"), count);
    }

    private static Term convert(Choices c, Term x) {
        return switch (c.below(4)) {
            case 0 -> x.as(c.oneOf(BYTE, SHORT, CHAR, INT));
            case 1 -> x.as(LONG).apply(c.oneOf("*", "+"), constant(c, LONG)).apply(">>", c.oneOf(1, 31, 32));
            case 2 -> Term.of(LONG, "Integer.toUnsignedLong(%s)", x.as(INT)).apply(">>", c.below(3));
            default -> Term.of(x.type(), c.oneOf("(- %s)", "(~%s)"), x);
        };
    }

    private Term divide(Choices c, Term x) {
        Object divisor =
                switch (c.weighted(6, 2, 2)) {
                    case 0 -> c.oneOf(2, 3, 7, 8, 10, 641, -1, -2, -5, 65536, Integer.MAX_VALUE, Integer.MIN_VALUE);
                    case 1 -> wild(x.type(), "step", 1, 3);
                    default -> variable(c, x.type()).apply("|", 1);
                };
        String form = c.oneOf(
                "(%s / %s)",
                "(%s %% %s)",
                "Math.floorDiv(%s, %s)",
                "Math.floorMod(%s, %s)",
                box(x) + ".divideUnsigned(%s, %s)",
                box(x) + ".remainderUnsigned(%s, %s)");
        return Term.of(x.type(), form, x, divisor);
    }

    private Term call(Choices c, Term x) {
        if (c.percent(50)) {
            String function = c.oneOf("Math.min", "Math.max", box(x) + ".compare", box(x) + ".compareUnsigned");
            return Term.of(x.type(), "((%s) %s(%s, %s))", x.type(), function, x, operand(c, x.type()));
        }
        String function = c.percent(40)
                ? "Math.abs"
                : box(x) + c.oneOf(".signum", ".bitCount", ".numberOfLeadingZeros", ".numberOfTrailingZeros");
        return Term.of(x.type(), "((%s) %s(%s))", x.type(), function, x);
    }

    /** Only small numbers go in, since an overflow must wait until the method is compiled. */
    private Term exact(Choices c, Term x) {
        String form = c.oneOf(
                "Math.addExact(%s, %s)",
                "Math.subtractExact(%s, %s)",
                "Math.multiplyExact(%s, %s)",
                "Math.negateExact(%s)",
                "Math.toIntExact((long) %s + %s)");
        return x.apply("+", Term.of(x.type(), form, variable(c, x.type()), variable(c, x.type())));
    }

    /** A condition on {@code x}, made from the next subtree of {@code parent}. */
    String condition(Choices parent, Term x) {
        Choices c = parent.next("test");
        Term left = c.percent(25) ? of(c.next(ROLE), x) : x;
        String relation = c.oneOf("<", ">", "<=", ">=", "<", ">", "==", "!=");
        return switch (c.weighted(35, 20, 18, 7, c.depth() > 1 ? 0 : 20)) {
            case 0 -> "%s %s %s".formatted(left, relation, operand(c, x.type()));
            case 1 -> overflowTest(c, left, relation);
            case 2 -> unsigned(c, left, relation, operand(c, x.type()));
            case 3 -> "%s %s 0".formatted(left.apply("&", operand(c, x.type())), relation);
            default -> "(%s %s %s)".formatted(condition(c, x), c.oneOf("&&", "||"), condition(c, x));
        };
    }

    private String overflowTest(Choices c, Term x, String relation) {
        Term step = c.percent(50)
                ? variable(c, x.type()).apply(c.oneOf("|", "&", ">>>"), c.oneOf(1, 2, 7, -2))
                : operand(c, x.type());
        String form = c.oneOf(
                "%1$s + %2$s %3$s %1$s",
                "%1$s - %2$s %3$s %1$s",
                "%1$s %3$s %1$s + %2$s",
                "%1$s - %2$s %3$s 0",
                "((%1$s ^ %1$s + %2$s) & (%2$s ^ %1$s + %2$s)) %3$s 0");
        return form.formatted(x, step, relation);
    }

    /** One of the ways to compare without signs. */
    static String unsigned(Choices c, Term x, String relation, Term y) {
        String form = c.oneOf(
                "%4$s.compareUnsigned(%1$s, %3$s) %2$s 0",
                "%1$s + %4$s.MIN_VALUE %2$s %3$s + %4$s.MIN_VALUE",
                x.type() == LONG
                        ? "(%1$s ^ Long.MIN_VALUE) %2$s (%3$s ^ Long.MIN_VALUE)"
                        : "(%1$s & 0xFFFFFFFFL) %2$s (%3$s & 0xFFFFFFFFL)");
        return form.formatted(x, relation, y, box(x));
    }

    private static String box(Term x) {
        return x.type() == LONG ? "Long" : "Integer";
    }
}
