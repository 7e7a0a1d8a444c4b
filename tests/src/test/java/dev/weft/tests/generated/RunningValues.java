package dev.weft.tests.generated;

import static dev.weft.tests.generated.Primitive.BYTE;
import static dev.weft.tests.generated.Primitive.CHAR;
import static dev.weft.tests.generated.Primitive.INT;
import static dev.weft.tests.generated.Primitive.LONG;
import static dev.weft.tests.generated.Primitive.SHORT;

import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Writes scans, sums of sums, hashes and searches for an extreme, and now and then something that only looks like one. */
final class RunningValues {
    private static final int NEAR_MISS_PERCENT = 12;

    private final Scope scope;
    private final Expressions expressions;
    private final List<Sequence> outputs;
    private int names;

    RunningValues(Scope scope, Expressions expressions, List<Sequence> outputs) {
        this.scope = scope;
        this.expressions = expressions;
        this.outputs = outputs;
    }

    String statements(Choices c) {
        return switch (c.weighted(22, 22, 20, 16, 20)) {
            case 0 -> scan(c);
            case 1 -> filter(c);
            case 2 -> sumOfSums(c);
            case 3 -> polynomial(c);
            default -> extreme(c);
        };
    }

    private String scan(Choices c) {
        Sequence output = outputs.getFirst();
        Primitive type = integerType(c);
        boolean perChannel = c.percent(50);
        Term shared = variable(c, type);
        String update = c.percent(NEAR_MISS_PERCENT)
                ? c.oneOf("%2$s - %1$s", "(%1$s >> 1) + %2$s", "%1$s * %2$s")
                : combination(c);
        String cut = cut(c);
        boolean before = c.percent(30);
        return lines(output.stride(), member -> {
            Term total = perChannel && member > 0 ? variable(c, type) : shared;
            String assignment = assign(
                    total, cut.formatted(update.formatted(total, element(c).integer())));
            String store = output.store(member, total);
            return before ? store + "\n" + assignment : assignment + "\n" + store;
        });
    }

    /** A scan through an array of its own. */
    private String filter(Choices c) {
        Primitive type = integerType(c);
        int stride = 1 + c.weighted(60, 15, 15, 10);
        boolean variableLag = c.percent(15);
        String lag = variableLag
                ? scope.parameter("@Range(min = 0, max = 6) int", "lag")
                : Integer.toString(c.oneOf(stride, stride, 1, 2, 3, 4, 2 * stride, 5, 8, 9));
        String row = scope.parameter("@Length(per = %d, plus = 9) %s[]".formatted(stride, type), "row" + names++);
        boolean down = c.percent(25);
        String update = c.percent(NEAR_MISS_PERCENT)
                ? c.oneOf("%2$s - %1$s", "%1$s / 2 + %2$s", "%1$s + %1$s + %2$s")
                : combination(c);
        boolean inPlace = c.percent(65);
        return lines(stride, member -> {
            String at = down
                    ? "%d * (n - i) - %d".formatted(stride, member + 1)
                    : "%d * i + %d".formatted(stride, member + 9);
            Term element = Term.of(type, "%s[%s]", row, at);
            String earlier = "%s[%s %s %s]".formatted(row, at, down ? "+" : "-", lag);
            String assignment = assign(
                    element,
                    update.formatted(earlier, inPlace ? element : element(c).integer()));
            return c.percent(3) ? "if (%s) %s".formatted(expressions.condition(c), assignment) : assignment;
        });
    }

    private String sumOfSums(Choices c) {
        Primitive type = integerType(c);
        int modulus = c.percent(45) ? c.oneOf(65521, 255, 65535, 7, 1 << 30, Integer.MAX_VALUE) : 0;
        Term first = modulus == 0 ? variable(c, type) : variable(type, c.oneOf("1", "0", start(modulus)));
        Term second = modulus == 0
                ? variable(c, c.percent(NEAR_MISS_PERCENT) ? integerType(c) : type)
                : variable(type, c.oneOf("0", start(modulus)));
        String firstCut = modulus == 0 ? cut(c) : remainder(c, modulus);
        String secondCut = c.percent(NEAR_MISS_PERCENT) ? c.oneOf(cut(c), remainder(c, 251)) : firstCut;
        boolean secondGoesFirst = c.percent(25);
        return lines(1 + c.weighted(70, 10, 10, 10), _ -> {
            Term element = element(c).integer();
            Term added = c.percent(modulus == 0 ? 50 : 90) ? element.apply("&", c.oneOf(255, 255, 65535)) : element;
            String one = assign(first, firstCut.formatted(first + " + " + added));
            String two = assign(
                    second, secondCut.formatted(second + c.oneOf(" + ", " + ", " + ", " - ", " + 3 * ") + first));
            return secondGoesFirst ? two + "\n" + one : one + "\n" + two;
        });
    }

    private String polynomial(Choices c) {
        Term hash = variable(c, integerType(c));
        String update = c.percent(NEAR_MISS_PERCENT)
                ? c.oneOf(
                        "%1$s * 31 ^ %2$s", "%1$s << 1 | %2$s & 3", "(%1$s >>> 1) + %2$s", "(%1$s * 31 + %2$s) %% 1009")
                : c.oneOf(
                        "31 * %1$s + %2$s",
                        "(%1$s << 5) - %1$s + %2$s",
                        "(%1$s + %2$s) * 0x9E3779B1",
                        "%2$s - %1$s * 65599 + 7",
                        "%1$s << 1 | (%2$s > 0 ? 1 : 0)",
                        "%2$s < 0 ? %1$s << 1 | 1 : %1$s << 1",
                        "%1$s << 8 ^ %2$s & 255");
        String cut = cut(c);
        return lines(
                1 + c.weighted(70, 10, 10, 10),
                _ -> assign(
                        hash, cut.formatted(update.formatted(hash, element(c).integer()))));
    }

    private String extreme(Choices c) {
        String order = c.oneOf(">", "<", ">=", "<=");
        Term at = variable(c.percent(85) ? INT : LONG, c.oneOf("0", "-1"));
        if (c.percent(20)) {
            String keys = scope.parameter(c.oneOf("int", "short", "float", "long") + "[]", "keys" + names++);
            return "if (%1$s[i] %2$s %1$s[(int) %3$s]) %3$s = i;".formatted(keys, order, at);
        }
        Term sample = element(c).promoted();
        // Few distinct keys make ties, and zeros of both signs.
        Term key = c.percent(40)
                ? sample.apply(sample.type().isReal() ? "*" : "&", sample.type().isReal() ? 0 : 7)
                : sample;
        Term best = variable(c, key.type());
        return lines(1 + c.weighted(80, 10, 10), member -> {
            Term candidate = member == 0 ? key : element(c).as(key.type());
            String test = (c.percent(NEAR_MISS_PERCENT) ? c.oneOf("!(%s %s %s)", "%s + 1 %s %s") : "%s %s %s")
                    .formatted(candidate, c.percent(4) ? ">=" : order, best);
            String condition = c.percent(15) ? expressions.condition(c) + " && " + test : test;
            String note = "%s = %s;".formatted(at, c.oneOf("i", "4 * i + " + member, "n - i"));
            return c.percent(20)
                    ? "if (%s) %s\n%s"
                            .formatted(
                                    condition,
                                    note,
                                    assign(
                                            best,
                                            "Math.%s(%s, %s)"
                                                    .formatted(order.startsWith(">") ? "max" : "min", best, candidate)))
                    : "if (%s) { %s %s }".formatted(condition, assign(best, candidate.text()), note);
        });
    }

    /** A format of the old value and an element. */
    private static String combination(Choices c) {
        return c.oneOf("%s + %s", "%s + %s", "%s + %s", "%s - %s", "%s ^ %s", "%s | %s", "%s & %s", "Math.max(%s, %s)");
    }

    /** A format that keeps the low bits of a value, or now and then some others. */
    private static String cut(Choices c) {
        return c.percent(60)
                ? "%s"
                : c.oneOf("(%s) & 255", "(%s) & 0xFFFF", "(short) (%s)", "(%s) & 0xFFF", "(int) (%s)", "(%s) & 0xFFFE");
    }

    private static String remainder(Choices c, int modulus) {
        return c.oneOf("(%1$s) %% M", "%1$s >= M ? %1$s - M : %1$s", "(%1$s) %% M", "%1$s > M ? %1$s - M : %1$s")
                .replace("M", Integer.toString(modulus));
    }

    /** Mostly a remainder, and with a stray argument just out of range. */
    private String start(int modulus) {
        return "(%s - 1)"
                .formatted(scope.parameter(
                        "@Range(min = 1, max = %d) int".formatted(Math.min(modulus, 1 << 20)), "start" + names++));
    }

    private Term element(Choices c) {
        return c.percent(60) ? scope.locals().getFirst() : expressions.term(c);
    }

    private static Primitive integerType(Choices c) {
        return c.oneOf(INT, INT, INT, LONG, BYTE, SHORT, CHAR);
    }

    private Term variable(Choices c, Primitive type) {
        return variable(type, c.percent(70) ? expressions.invariant(type).text() : "0");
    }

    private Term variable(Primitive type, String initial) {
        return scope.accumulator(new Term("running" + names++, type), "(%s) (%s)".formatted(type, initial));
    }

    private static String assign(Term variable, String value) {
        return "%s = (%s) (%s);".formatted(variable, variable.type(), value);
    }

    private static String lines(int count, IntFunction<String> line) {
        return IntStream.range(0, count).mapToObj(line).collect(Collectors.joining("\n"));
    }
}
