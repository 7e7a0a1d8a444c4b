package dev.weft.tests.generated;

import static dev.weft.tests.generated.Primitive.BYTE;
import static dev.weft.tests.generated.Primitive.CHAR;
import static dev.weft.tests.generated.Primitive.INT;
import static dev.weft.tests.generated.Primitive.LONG;
import static dev.weft.tests.generated.Primitive.SHORT;

import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;

/**
 * Writes scalar code for before and after a program's loop. Graal compiles it, but it is Weft's flag that puts it in
 * Graal's hands. All that it computes goes into a digest, which is part of the result.
 */
final class Surroundings {
    private static final String ROLE = "piece";
    private static final Term DIGEST = new Term("digest", LONG);

    private final Scope scope;
    private final Scalars scalars;
    private int nextName;

    Surroundings(Scope scope) {
        this.scope = scope;
        this.scalars = new Scalars(scope);
    }

    /** A statement for each of the chances, in percent, that comes true. */
    List<String> pieces(Choices c, int... chances) {
        List<String> pieces = new ArrayList<>();
        for (int chance : chances) {
            Choices optional = c.next("optional");
            if (optional.percent(chance)) {
                scope.accumulator(DIGEST, "0");
                pieces.add(piece(optional.next(ROLE)));
            }
        }
        return pieces;
    }

    static String note(Object value) {
        return "%1$s = 31 * %1$s + %2$s;".formatted(DIGEST, value);
    }

    private String piece(Choices c) {
        return switch (c.weighted(35, 55, c.depth() > 0 ? 0 : 10)) {
            case 0 -> {
                Term subject = subject(c);
                Term x = new Term("s" + nextName++, subject.type());
                yield "%s %s = %s;\n%s".formatted(x.type(), x, subject.bare(), branches(c.next("branches"), x));
            }
            case 1 -> loop(c.next("loop"));
            // The handler sees how far the piece came.
            default ->
                "try %s catch (IndexOutOfBoundsException | ArithmeticException e) %s"
                        .formatted(braced(piece(c.next(ROLE))), braced(note("e.getClass().getName().length()")));
        };
    }

    /** Mostly from a parameter, and otherwise from a result of the main loop. */
    private Term subject(Choices c) {
        List<Term> results = scope.accumulators().keySet().stream()
                .filter(total -> !total.type().isReal())
                .toList();
        Term x = c.percent(15) ? c.among(results).promoted() : scalars.variable(c, c.oneOf(INT, INT, LONG));
        return c.percent(40) ? scalars.of(c, x) : x;
    }

    private String loop(Choices c) {
        Primitive type = List.of(INT, LONG, SHORT, BYTE, CHAR).get(c.weighted(70, 21, 3, 3, 3));
        Term counter = new Term("j" + nextName++, type);
        return new ScalarLoop(scope, scalars, counter)
                .write(
                        c,
                        more -> c.depth() == 0 && more.percent(25)
                                ? loop(c.next("loop"))
                                : branches(more.next("branches"), counter.promoted()));
    }

    /** Tests of one value within each other, so that what the outer ones prove may decide the inner ones. */
    private String branches(Choices c, Term x) {
        int depth = c.depth();
        return switch (c.weighted(depth == 0 ? 10 : 30 * depth, depth > 2 ? 0 : 60, depth > 1 ? 0 : 14)) {
            case 0 -> note(c.percent(40) ? c.below(1000) : scalars.of(c, x));
            case 1 -> {
                String test = "if (%s) %s".formatted(scalars.condition(c, x), braced(branches(c.next("branches"), x)));
                yield c.percent(60) ? test + " else " + braced(branches(c.next("branches"), x)) : test;
            }
            default -> cases(c, x);
        };
    }

    /** Dense or sparse, with some cases that fall through. */
    private String cases(Choices c, Term x) {
        int first = c.oneOf(0, -2, 20, 126, Integer.MAX_VALUE - 3, Integer.MIN_VALUE);
        int gap = c.oneOf(1, 1, 2, 16, 1 << 30);
        TreeSet<Integer> keys = new TreeSet<>();
        for (int i = 0, count = 2 + c.below(4); i < count; i++) {
            keys.add(first + i * gap);
        }
        List<String> lines = new ArrayList<>();
        for (int key : keys) {
            Choices arm = c.next("arm");
            String body = arm.percent(25) ? branches(c.next("branches"), x) : note(arm.below(1000));
            lines.add("case %d:\n%s".formatted(key, (body + (arm.percent(25) ? "" : "\nbreak;")).indent(4)));
        }
        lines.add("default:\n" + branches(c.next("branches"), x).indent(4));
        return "switch ((int) (%s)) %s".formatted(scalars.of(c, x).as(INT).bare(), braced(String.join("", lines)));
    }

    private static String braced(String statements) {
        return "{\n" + statements.indent(4) + "}";
    }
}
