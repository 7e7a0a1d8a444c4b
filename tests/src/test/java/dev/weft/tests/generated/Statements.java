package dev.weft.tests.generated;

import static dev.weft.tests.generated.Primitive.INT;
import static dev.weft.tests.generated.Primitive.LONG;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Writes the random statements of a loop's body. */
final class Statements {
    private static final String ROLE = "statement";

    private final Scope scope;
    private final Palette palette;
    private final Dialect dialect;
    private final Expressions expressions;
    private final List<Sequence> inputs;
    private final List<Sequence> outputs;
    private final boolean mayContinue;

    Statements(
            Scope scope,
            Palette palette,
            Dialect dialect,
            List<Sequence> inputs,
            List<Sequence> outputs,
            boolean mayContinue) {
        this.scope = scope;
        this.palette = palette;
        this.dialect = dialect;
        this.expressions = new Expressions(scope, palette, dialect, inputs, outputs);
        this.inputs = inputs;
        this.outputs = outputs;
        this.mayContinue = mayContinue;
    }

    String body(Choices c) {
        // An unconditional access ends the loop by an exception where a stray count would let it run for minutes.
        Term first = expressions.load(c.next("load"), inputs.subList(0, 1));
        List<String> lines = new ArrayList<>(List.of(define(first)));
        if (c.percent(3)) {
            return lines.getFirst() + "\n" + crc(c.next("crc"), scope.locals().getFirst());
        }
        for (int chance : new int[] {45, 25, 10}) {
            lines.add(optional(c.next("optional"), chance));
        }
        lines.add(effect(c.next(ROLE)));
        lines.add(optional(c.next("optional"), 15));
        lines.removeIf(String::isEmpty);
        return String.join("\n", lines);
    }

    /** One or two running values, perhaps with a CRC and other work beside them. */
    String runningBody(Choices c) {
        List<String> lines = new ArrayList<>(List.of(define(expressions.load(c.next("load"), inputs.subList(0, 1)))));
        RunningValues values = new RunningValues(scope, expressions, outputs);
        lines.add(values.statements(c.next("running")));
        lines.add(c.percent(15) ? values.statements(c.next("running")) : "");
        lines.add(c.percent(12) ? crc(c.next("crc"), scope.locals().getFirst()) : "");
        lines.add(optional(c.next("optional"), 20));
        lines.removeIf(String::isEmpty);
        return String.join("\n", lines);
    }

    private String optional(Choices c, int chance) {
        return c.percent(chance) ? statement(c.next(ROLE)) : "";
    }

    private String statement(Choices c) {
        return switch (c.weighted(45, 28, 14, 4, 4, 5)) {
            case 0 -> define(expressions.term(c));
            case 1 -> effect(c.next(ROLE));
            case 2 -> reassignment(c);
            case 3 -> mayContinue ? "if (%s) continue;".formatted(expressions.condition(c)) : "";
            case 4 -> rareExit(c);
            default -> dialect == Dialect.FULL ? innerLoop(c) : "";
        };
    }

    /** A statement that changes what the caller sees. */
    private String effect(Choices c) {
        return switch (c.depth() > 2 ? 0 : c.weighted(58, 18, 8, 9, 5, 2)) {
            case 0 -> storeGroup(c, output(c));
            case 1 -> reduction(c);
            case 2 -> "if (%s) %s".formatted(expressions.condition(c), block(c));
            case 3 -> storeInBothArms(c, output(c));
            case 4 -> "if (%s) %s else %s".formatted(expressions.condition(c), block(c), block(c));
            default -> carried(c);
        };
    }

    private String block(Choices c) {
        int visible = scope.locals().size();
        String text = optional(c.next("optional"), 15) + "\n" + effect(c.next(ROLE));
        scope.keepLocals(visible);
        return braced(text.strip());
    }

    private static String braced(String statements) {
        return "{\n" + statements.indent(4) + "}";
    }

    private String define(Term value) {
        return "%s %s = %s;"
                .formatted(
                        value.promoted().type(), scope.newLocal(value.promoted().type()), value.bare());
    }

    private String reassignment(Choices c) {
        Term local = c.among(scope.locals());
        return "if (%s) %s = %s;"
                .formatted(
                        expressions.condition(c),
                        local,
                        expressions.term(c).as(local.type()).bare());
    }

    private Sequence output(Choices c) {
        return c.percent(10) ? c.among(inputs) : outputs.get(c.weighted(3, 1));
    }

    /** Mostly every member, either by one rule or each by its own. */
    private String storeGroup(Choices c, Sequence output) {
        int gap = c.percent(8) ? c.below(output.stride()) : -1;
        int count = output.stride() + (c.percent(2) ? 1 : 0);
        boolean reversed = c.percent(20);
        boolean slices = c.percent(output.stride() > 4 ? 70 : 25);
        List<String> lines = new ArrayList<>();
        if (slices) {
            lines.add(define(expressions.term(c)));
        }
        Term shared = scope.locals().getLast();
        for (int k = 0; k < count; k++) {
            Choices member = c.next("member");
            if (k != gap || count == 1) {
                Term value =
                        slices ? slice(shared, k) : expressions.term(count > 1 ? member.next(Expressions.ROLE) : c);
                int place = reversed ? count - 1 - k : k;
                lines.add(output.store(member.percent(2) ? place + output.stride() : place, value));
            }
        }
        return String.join("\n", lines);
    }

    private static Term slice(Term whole, int member) {
        return whole.type().isReal() ? whole.apply("*", member + 1) : whole.apply(">>", 8 * member);
    }

    private String storeInBothArms(Choices c, Sequence output) {
        String condition = expressions.condition(c);
        List<String> arms = IntStream.range(0, 2)
                .mapToObj(_ -> {
                    int visible = scope.locals().size();
                    String arm = storeGroup(c.next("arm"), output);
                    scope.keepLocals(visible);
                    return braced(arm);
                })
                .toList();
        return "if (%s) %s else %s".formatted(condition, arms.getFirst(), arms.getLast());
    }

    private String reduction(Choices c) {
        Term term = expressions.term(c);
        Term value = c.percent(12) ? term : term.integer();
        Primitive type =
                switch (c.weighted(70, dialect == Dialect.FULL ? 20 : 0, 10)) {
                    case 0 -> value.promoted().type();
                    case 1 -> value.type().promotedWith(LONG);
                    default -> palette.pick(c);
                };
        Term total = accumulator(c, type);
        String form = total.type().isReal() || value.type().isReal()
                ? c.oneOf(
                        "%1$s += %2$s;", "if (%2$s > %1$s) %1$s = (%3$s) %2$s;", "%1$s = (%3$s) Math.min(%1$s, %2$s);")
                : c.oneOf(
                        "%1$s += %2$s;",
                        "%1$s += %2$s;",
                        "%1$s -= %2$s;",
                        "%1$s ^= %2$s;",
                        "%1$s |= %2$s;",
                        "%1$s &= %2$s;",
                        "%1$s++;",
                        "%1$s = (%3$s) Math.max(%1$s, %2$s);",
                        "%1$s = (%3$s) Math.min(%1$s, %2$s);",
                        "if (%2$s < %1$s) %1$s = (%3$s) %2$s;");
        return form.formatted(total, value, total.type());
    }

    /** Mostly a new one. Two updates of one variable are a reduction only if their operators agree. */
    private Term accumulator(Choices c, Primitive type) {
        List<Term> existing = List.copyOf(scope.accumulators().keySet());
        if (!existing.isEmpty() && (c.percent(20) || dialect == Dialect.PLAIN)) {
            return c.among(existing);
        }
        Term initial = c.percent(50) ? expressions.invariant(type) : new Term("0", type);
        return scope.accumulator(new Term("total" + existing.size(), type), initial.text());
    }

    /** Near misses of a reduction. */
    private String carried(Choices c) {
        Term state = accumulator(c, INT);
        Term value = expressions.term(c).as(state.type());
        Sequence output = output(c);
        return switch (c.below(4)) {
            case 0 -> "%s = %s;".formatted(state, value.bare());
            case 1 ->
                "%s = %s;"
                        .formatted(
                                state,
                                state.apply("*", 31)
                                        .apply("+", value)
                                        .as(state.type())
                                        .bare());
            case 2 ->
                "%s = %s;"
                        .formatted(
                                state, value.apply("-", state).as(state.type()).bare());
            default -> "%s\n%s %s %s;".formatted(output.store(0, state), state, c.oneOf("=", "+="), value.bare());
        };
    }

    /** An exit that only extreme values take, so the profile may not have seen it. */
    private String rareExit(Choices c) {
        Term value = c.among(scope.locals());
        String exit =
                c.percent(50) && dialect == Dialect.FULL ? "throw new IllegalStateException(\"at \" + i)" : "break";
        return "if (%s == %s) %s;".formatted(value, c.oneOf("-32768", "Integer.MIN_VALUE", "65535", "0.5"), exit);
    }

    private String innerLoop(Choices c) {
        Term local = c.among(scope.locals());
        Term step = local.apply(c.oneOf("+", "*"), new Term("k", INT)).apply("+", expressions.term(c));
        return "for (int k = 1; k <= %d; k++) %s = %s;"
                .formatted(1 + c.below(4), local, step.as(local.type()).bare());
    }

    private String crc(Choices c, Term data) {
        int width = c.oneOf(32, 16, dialect == Dialect.FULL ? 64 : 32);
        Primitive type = width == 64 ? LONG : INT;
        Term crc = scope.accumulator(
                new Term("crc", type), expressions.invariant(type).text());
        long mask = -1L >>> (64 - width);
        long polynomial = (c.below(1 << 30) * 0x9E3779B97F4A7C15L | 1) & mask;
        String hex = width == 64 ? "0x%XL" : "0x%X";
        Term input = data.integer().as(type).apply("&", c.percent(10) ? 511 : 255);
        int bits = c.percent(10) ? 7 : 8;
        if (c.percent(50)) {
            return "crc ^= %s;\nfor (int k = 0; k < %d; k++) crc = (crc & 1) != 0 ? crc >>> 1 ^ %s : crc >>> 1;"
                    .formatted(input.bare(), bits, hex.formatted(polynomial));
        }
        return "%s ^= %s << %d;\nfor (int k = 0; k < %d; k++) crc = (crc << 1 ^ (crc >>> %d & 1) * %s) & %s;"
                .formatted(crc, input, width - 8, bits, width - 1, hex.formatted(polynomial), hex.formatted(mask));
    }
}
