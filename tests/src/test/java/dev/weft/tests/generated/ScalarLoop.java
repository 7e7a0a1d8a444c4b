package dev.weft.tests.generated;

import static dev.weft.tests.generated.Primitive.BYTE;
import static dev.weft.tests.generated.Primitive.CHAR;
import static dev.weft.tests.generated.Primitive.INT;
import static dev.weft.tests.generated.Primitive.LONG;
import static dev.weft.tests.generated.Primitive.SHORT;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * Writes a second loop, whose counter stays between 0 and {@value #HIGHEST} and passes every check until the method is
 * compiled. Then its limits may be anything, and the counter and the indexes made from it may wrap around.
 */
final class ScalarLoop {
    private static final int HIGHEST = 40;

    /** More than any index that valid arguments give. */
    private static final int LENGTH = 400;

    private final Scope scope;
    private final Scalars scalars;
    private final Term counter;

    ScalarLoop(Scope scope, Scalars scalars, Term counter) {
        this.scope = scope;
        this.scalars = scalars;
        this.counter = counter;
    }

    /** @param more gives another statement for the body */
    String write(Choices c, Function<Choices, String> more) {
        List<String> body = new ArrayList<>(List.of(check(c.next("check"))));
        Choices second = c.next("optional");
        if (second.percent(25)) {
            body.add(check(second.next("check")));
        }
        Choices third = c.next("optional");
        if (third.percent(35)) {
            body.add(third.below(body.size() + 1), more.apply(third));
        }
        // Wild limits may be billions apart.
        String fuel = counter + "Fuel";
        body.add("if (--%s < 0) break;".formatted(fuel));
        return "int %s = %d;\n%s"
                .formatted(
                        fuel,
                        2 * HIGHEST,
                        around(c.next("header"), String.join("\n", body).indent(4)));
    }

    private String around(Choices c, String body) {
        Primitive type = counter.type().promotedWith(INT);
        // A char would wrap around on its way down to zero.
        boolean startsAnywhere = c.percent(65) || counter.type() == CHAR;
        Term low = startsAnywhere ? scalars.wild(type, "from", 3, 9) : new Term(c.oneOf("0", "1"), INT).as(type);
        Term high =
                switch (c.weighted(70, 20, 10)) {
                    case 0 -> scalars.wild(type, "to", 20, HIGHEST - 6);
                    case 1 -> low.apply("+", scalars.wild(type, "count", 10, 25));
                    default -> new Term("30", INT).as(type);
                };
        boolean descends = c.percent(45);
        Term start = descends ? high : low;
        Term end = descends ? low : high;
        int kind = c.weighted(45, 30, 10, 15);
        String strict = descends ? ">" : "<";
        String test =
                switch (kind) {
                    case 0 -> "%s %s %s".formatted(counter, strict, end);
                    case 1 -> "%s %s= %s".formatted(counter, strict, end);
                    case 2 -> "%s != %s".formatted(counter, end);
                    default -> Scalars.unsigned(c, counter.promoted(), strict, end);
                };
        // A longer step could jump over the end, or below zero.
        boolean mayStride = kind != 2 && (!descends || startsAnywhere);
        Object step = mayStride && c.percent(30) ? stride(c, type) : 1;
        String first = "%s %s = %s"
                .formatted(counter.type(), counter, start.as(counter.type()).bare());
        String advance = "%s %s= %s".formatted(counter, descends ? "-" : "+", step);
        return c.percent(12)
                ? "{\n%s}"
                        .formatted("%s;\ndo {\n%s    %s;\n} while (%s);"
                                .formatted(first, body, advance, test)
                                .indent(4))
                : "for (%s; %s; %s) {\n%s}".formatted(first, test, advance, body);
    }

    private Object stride(Choices c, Primitive type) {
        return c.percent(30) ? scalars.wild(type, "step", 1, 3) : c.oneOf(2, 3);
    }

    /** A statement that throws if an index is out of range. */
    private String check(Choices c) {
        Term index = index(c.next("index"));
        return switch (c.weighted(40, 12, 22, 8, 10, 8)) {
            case 0 -> Surroundings.note(element(c, index));
            case 1 -> "%s += %s;".formatted(element(c, index), counter);
            case 2 -> {
                Term limit = index.type() == LONG && c.percent(50) ? zeroExtended(c, size(INT)) : size(index.type());
                yield Surroundings.note("Objects.checkIndex(%s, %s)".formatted(index.bare(), limit));
            }
            case 3 ->
                Surroundings.note(c.oneOf(
                                "Objects.checkFromIndexSize(%1$s, 4, %2$s)",
                                "Objects.checkFromToIndex(%1$s, %1$s + 4, %2$s)")
                        .formatted(index, size(index.type())));
            case 4 -> "if (%s == 77) break;".formatted(element(c, index));
            default ->
                "if (%s) throw new IndexOutOfBoundsException(%s);"
                        .formatted(Scalars.unsigned(c, index, ">=", size(index.type())), index.bare());
        };
    }

    private Term size(Primitive type) {
        return scalars.wild(type, "size", LENGTH, 2 * LENGTH);
    }

    private String element(Choices c, Term index) {
        Primitive type = c.oneOf(BYTE, INT, BYTE, LONG, CHAR);
        String array = scope.parameter("@Wild @Table(%d) %s[]".formatted(LENGTH, type), type + "Cells");
        return "%s[%s]".formatted(array, index.as(INT).bare());
    }

    /** A chain of steps from the counter. The valid values stay below {@value #LENGTH}, with room to spare. */
    private Term index(Choices c) {
        Term index = convert(c.next("conversion"), counter.promoted());
        if (c.percent(20)) {
            index = scalars.wild(index.type(), "last", HIGHEST, HIGHEST + 2).apply("-", index);
        }
        index = switch (c.weighted(35, 40, 15, 10)) {
            case 0 -> index;
            case 1 -> index.apply("*", c.oneOf(4, 2, 3, 8, 5, 6));
            case 2 -> index.apply("<<", 1 + c.below(3));
            default -> index.apply("*", scalars.wild(INT, "step", 1, 3));
        };
        index = switch (c.weighted(55, 20, 25)) {
            case 0 -> index;
            case 1 -> index.apply("+", 1 + c.below(9));
            default -> index.apply("+", scalars.wild(index.type(), "base", 0, 30));
        };
        return convert(c.next("conversion"), index);
    }

    /** Keeps the value of a small number that is not negative, or makes it smaller. */
    private static Term convert(Choices c, Term x) {
        return switch (c.weighted(70, 12, 8, 5, 5)) {
            case 0 -> x;
            case 1 -> zeroExtended(c, x.as(INT));
            case 2 -> x.as(x.type() == LONG ? INT : LONG);
            case 3 -> x.as(c.oneOf(SHORT, CHAR)).promoted();
            default -> x.apply(c.oneOf("/", ">>", ">>>", "%", "&"), c.oneOf(1, 2, 3, 31));
        };
    }

    private static Term zeroExtended(Choices c, Term x) {
        return Term.of(LONG, c.oneOf("Integer.toUnsignedLong(%s)", "(%s & 0xFFFFFFFFL)"), x);
    }
}
